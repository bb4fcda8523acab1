//! A model's tokenizer and chat template.

use rayon::prelude::*;
use tokenizers::Tokenizer;

use super::decoder::Token;
use super::math::log_weighted_mass;
use crate::base::error::{Error, Result};

/// Chat templates, each with the special token that gives it away, for models that the catalog does not describe.
const KNOWN_TEMPLATES: [(&str, &str); 4] = [
    ("<|im_start|>", "<|im_start|>user\n{user}<|im_end|>\n<|im_start|>assistant\n"),
    ("<|end|>", "<s><|user|>\n{user}<|end|>\n<|assistant|>\n"),
    (
        "<|start_header_id|>",
        "<|begin_of_text|><|start_header_id|>user<|end_header_id|>\n\n{user}<|eot_id|>\
         <|start_header_id|>assistant<|end_header_id|>\n\n",
    ),
    ("[INST]", "<s>[INST] {user}[/INST]"),
];

/// ChatML for a model that would otherwise reason before it answers.
const WITHOUT_THINKING: &str = "<|im_start|>user\n{user}<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n";

pub(super) fn infer_template(tokenizer: &Tokenizer) -> Result<&'static str> {
    if ["<|im_start|>", "<think>"].iter().all(|marker| tokenizer.token_to_id(marker).is_some()) {
        return Ok(WITHOUT_THINKING);
    }
    let known = KNOWN_TEMPLATES.iter().find(|(marker, _)| tokenizer.token_to_id(marker).is_some());
    known.map(|&(_, template)| template).ok_or_else(|| {
        let remedy = "describe the model, with its template, in a models.toml that WRDLER_MODELS names";
        super::shape::unsupported(format!("an unknown chat template; {remedy}"))
    })
}

/// The text of each of `size` tokens, with a space for the tokenizer's own word marker. A control token's is empty.
pub(super) fn pieces(tokenizer: &Tokenizer, size: usize) -> Vec<String> {
    let added = tokenizer.get_added_tokens_decoder();
    let piece = |token: Token| {
        let text = tokenizer.id_to_token(token).filter(|_| !added.contains_key(&token)).unwrap_or_default();
        text.replace(['Ġ', '▁'], " ").replace('Ċ', "\n").replace("<0x0A>", "\n")
    };
    (0..size as Token).into_par_iter().map(piece).collect()
}

pub(crate) struct Vocabulary {
    tokenizer: Tokenizer,
    template: String,
    /// The texts that the tokenizer would turn into control tokens.
    controls: Vec<String>,
    pieces: Vec<String>,
    /// For each token, 1 if it ends the list entry before it, and otherwise 0.
    separators: Vec<f32>,
}

impl Vocabulary {
    /// `size` is the number of tokens that the model predicts, which may exceed the tokenizer's.
    pub(super) fn new(mut tokenizer: Tokenizer, template: String, size: usize) -> Result<Self> {
        tokenizer.with_padding(None).with_truncation(None).map_err(failed)?;
        let pieces = pieces(&tokenizer, size);
        let ends_entry = |piece: &String| piece.is_empty() || piece.starts_with([',', '.', ';', '\n']);
        let separators = pieces.iter().map(|piece| f32::from(ends_entry(piece))).collect();
        let mut controls: Vec<_> =
            tokenizer.get_added_tokens_decoder().into_values().map(|token| token.content).collect();
        controls.retain(|control| control.trim().chars().count() > 1);
        controls.sort();
        Ok(Self { tokenizer, template, controls, pieces, separators })
    }

    pub(crate) fn len(&self) -> usize {
        self.pieces.len()
    }

    pub(crate) fn encode(&self, text: &str) -> Result<Vec<Token>> {
        let tokens = self.tokenizer.encode_fast(text, false).map_err(failed)?.get_ids().to_vec();
        if tokens.iter().any(|&token| token as usize >= self.pieces.len()) {
            return Err(Error::Model("the tokenizer has tokens that the weights lack; it is another model's".into()));
        }
        Ok(tokens)
    }

    /// The token that the model expects before any text: a control token that begins the template, and no turn of it.
    pub(super) fn beginning(&self) -> Result<Option<Token>> {
        let tokens = self.encode(&self.template)?;
        let first =
            tokens.split_first().filter(|(first, rest)| self.piece(**first).is_empty() && !rest.contains(first));
        Ok(first.map(|(&first, _)| first))
    }

    /// The tokens of `text` where it follows other text. On its own, SentencePiece would give it an extra space.
    pub(crate) fn encode_continuation(&self, text: &str) -> Result<Vec<Token>> {
        Ok(self.encode(&format!("a{text}"))?.into_iter().skip(1).collect())
    }

    /// The tokens of each of `words`, after a space.
    pub(crate) fn encode_words(&self, words: &[String]) -> Result<Vec<Vec<Token>>> {
        let tokens = self.encode_continuation(&words.iter().flat_map(|word| [" ", word]).collect::<String>())?;
        let split: Vec<_> =
            tokens.chunk_by(|_, &next| !self.piece(next).starts_with(' ')).map(<[Token]>::to_vec).collect();
        if split.len() != words.len() {
            return Err(super::shape::unsupported("a tokenizer that does not split text at spaces"));
        }
        Ok(split)
    }

    /// A user's turn and the start of the assistant's. Text that looks like a control token stays text.
    pub(crate) fn encode_chat(&self, user: &str, assistant: &str) -> Result<Vec<Token>> {
        self.encode(&(self.template.replacen("{user}", &self.defused(user), 1) + &self.defused(assistant)))
    }

    fn defused(&self, text: &str) -> String {
        self.controls.iter().fold(text.to_owned(), |text, control| {
            let (first, rest) = control.split_at(control.ceil_char_boundary(1));
            text.replace(control, &format!("{first} {rest}"))
        })
    }

    /// A token's text. That of a control token is empty.
    pub(crate) fn piece(&self, token: Token) -> &str {
        &self.pieces[token as usize]
    }

    /// The log-probability that a list's entry ends where this prediction was made.
    pub(crate) fn log_chance_of_end(&self, prediction: &[f32]) -> f32 {
        log_weighted_mass(prediction, &self.separators)
    }
}

pub(super) fn failed(cause: tokenizers::Error) -> Error {
    Error::Model(format!("the tokenizer failed: {cause}"))
}
