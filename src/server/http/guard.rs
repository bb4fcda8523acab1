//! Who may call: the Host, Origin, token and size checks that stand before the routes.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use subtle::ConstantTimeEq;
use tower_http::cors::{AllowHeaders, CorsLayer};
use url::{Host, Origin, Url};

use super::Options;
use super::failure::Failure;
use crate::base::error::quoted;
use crate::server::service::MAX_MESSAGE_BYTES;

/// How long a caller may take to send its body.
const BODY_TIMEOUT: Duration = Duration::from_secs(20);
/// How long a browser may remember that an origin is allowed.
const PREFLIGHT_LIFETIME: Duration = Duration::from_secs(600);

/// The page runs only its own files, talks only to this server, and cannot turn a string into markup.
const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

pub(super) struct Policy {
    options: Options,
    token: Option<String>,
}

impl Policy {
    pub(super) fn new(options: Options, token: Option<String>) -> Self {
        Self { options, token }
    }

    /// Lets pages from the allowed origins read the answers.
    pub(super) fn cors(&self) -> CorsLayer {
        let origins = self.options.origins.iter().filter_map(|origin| origin.ascii_serialization().parse().ok());
        CorsLayer::new()
            .allow_origin(origins.collect::<Vec<HeaderValue>>())
            .allow_methods([Method::GET, Method::POST, Method::DELETE])
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers([header::CONTENT_DISPOSITION, header::RETRY_AFTER, header::WWW_AUTHENTICATE])
            .max_age(PREFLIGHT_LIFETIME)
    }

    fn allows_host(&self, authority: &str) -> bool {
        let Ok(host) = parse_host(authority) else { return false };
        // DNS rebinding needs a name, so a server meant for the network may be called by any of its addresses.
        let by_address = !self.options.address.ip().is_loopback() && !matches!(host, Host::Domain(_));
        is_loopback(&host) || by_address || self.options.hosts.contains(&host)
    }

    /// `authority` is the request's Host, which has been allowed.
    fn allows_origin(&self, origin: &str, authority: &str) -> bool {
        let Ok(origin) = parse_origin(origin) else { return false };
        let Origin::Tuple(scheme, host, port) = &origin else { return false };
        // The scheme is the caller's, because a proxy in front of us may be speaking HTTPS.
        let same_origin = parse_origin(&format!("{scheme}://{authority}")).is_ok_and(|own| own == origin);
        let own_page = is_loopback(host) && *port == self.options.address.port();
        same_origin || own_page || self.options.origins.contains(&origin)
    }
}

fn is_loopback(host: &Host) -> bool {
    match host {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    }
}

/// The host of `HOST` or `HOST:PORT`. The port is ignored: a tunnel or a container may have changed it.
pub(crate) fn parse_host(text: &str) -> Result<Host, &'static str> {
    let authority = text.parse::<Authority>().ok().filter(|_| !text.contains(['@', '*']));
    authority
        .and_then(|authority| Host::parse(authority.host()).ok())
        .ok_or("give one host name, such as classroom.local, with no scheme or wildcard")
}

pub(crate) fn parse_origin(text: &str) -> Result<Origin, &'static str> {
    let is_bare = |url: &Url| url.path() == "/" && url.username().is_empty() && !text.contains(['*', '?', '#']);
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && is_bare(url))
        .map(|url| url.origin())
        .ok_or("give one origin, such as https://game.example, with no path or wildcard")
}

/// Every value of a header, so that a second copy cannot slip past a check of the first.
fn values(headers: &HeaderMap, name: HeaderName) -> Vec<String> {
    headers.get_all(name).iter().map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()).collect()
}

/// Stops other web sites from using a visitor's browser to reach this server.
pub(super) async fn check_host_and_origin(
    State(policy): State<Arc<Policy>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let forbidden = |what: &str, value: &str| {
        let message =
            format!("the {what} {} is not allowed; start the server with --allow-{what} to add it", quoted(value));
        Err(Failure::new(StatusCode::FORBIDDEN, message))
    };
    let mut hosts = values(request.headers(), header::HOST);
    hosts.extend(request.uri().authority().map(Authority::to_string));
    let Some(own) = hosts.first() else {
        return Err(Failure::new(StatusCode::BAD_REQUEST, "the request has no Host header"));
    };
    if let Some(host) = hosts.iter().find(|host| !policy.allows_host(host)) {
        return forbidden("host", host);
    }
    if let Some(origin) =
        values(request.headers(), header::ORIGIN).iter().find(|origin| !policy.allows_origin(origin, own))
    {
        return forbidden("origin", origin);
    }
    Ok(next.run(request).await)
}

pub(super) async fn require_token(
    State(policy): State<Arc<Policy>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    if let Some(token) = &policy.token {
        let is_right = |credentials: &String| {
            credentials.split_once(' ').is_some_and(|(scheme, given)| {
                scheme.eq_ignore_ascii_case("bearer") && given.trim().as_bytes().ct_eq(token.as_bytes()).into()
            })
        };
        if !values(request.headers(), header::AUTHORIZATION).first().is_some_and(is_right) {
            let message = "the token is missing or wrong; send `Authorization: Bearer` with the server's WRDLER_TOKEN";
            return Err(Failure::new(StatusCode::UNAUTHORIZED, message));
        }
    }
    Ok(next.run(request).await)
}

/// Reads the body ahead of the route, so that the API and MCP have the same limits and the same refusals.
pub(super) async fn limit_body(request: Request, next: Next) -> Result<Response, Failure> {
    let (parts, body) = request.into_parts();
    let bytes = tokio::time::timeout(BODY_TIMEOUT, read_body(body)).await.map_err(|_| {
        Failure::new(
            StatusCode::REQUEST_TIMEOUT,
            format!("the body did not arrive within {} s", BODY_TIMEOUT.as_secs()),
        )
    })??;
    Ok(next.run(Request::from_parts(parts, bytes.into())).await)
}

async fn read_body(body: Body) -> Result<Vec<u8>, Failure> {
    let declared = axum::body::HttpBody::size_hint(&body).lower();
    let mut chunks = body.into_data_stream();
    let mut bytes = Vec::new();
    while declared.max(bytes.len() as u64) <= MAX_MESSAGE_BYTES as u64 {
        match chunks.next().await {
            Some(Ok(chunk)) => bytes.extend_from_slice(&chunk),
            Some(Err(cause)) => {
                return Err(Failure::new(StatusCode::BAD_REQUEST, format!("cannot read the body: {cause}")));
            }
            None => return Ok(bytes),
        }
    }
    // Closing on a caller who is still sending resets the connection, and it would never see the refusal.
    tokio::spawn(tokio::time::timeout(BODY_TIMEOUT, async move { while let Some(Ok(_)) = chunks.next().await {} }));
    Err(Failure::new(
        StatusCode::PAYLOAD_TOO_LARGE,
        format!("the body is too large: the limit is {MAX_MESSAGE_BYTES} bytes"),
    ))
}

/// Tells browsers to treat every answer as exactly what it says it is.
pub(super) async fn harden(mut response: Response) -> Response {
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    fn policy(address: &str) -> Policy {
        let hosts = vec![parse_host("Classroom.Test").unwrap()];
        let origins = vec![parse_origin("https://game.test/").unwrap()];
        Policy::new(Options { address: address.parse().unwrap(), hosts, origins }, None)
    }

    #[test]
    fn a_host_is_allowed_only_by_its_whole_name() {
        let policy = policy("127.0.0.1:7860");
        for host in ["localhost", "LOCALHOST:7860", "127.0.0.1:9", "[::1]:7860", "classroom.test:7860"] {
            assert!(policy.allows_host(host), "{host}");
        }
        for host in ["", "localhost.other.test", "127.0.0.1.other.test", "other.test@localhost", "192.0.2.1", "*"] {
            assert!(!policy.allows_host(host), "{host}");
        }
    }

    #[test]
    fn a_server_on_the_network_answers_to_any_address_but_not_to_any_name() {
        let policy = policy("0.0.0.0:7860");
        assert!(policy.allows_host("192.0.2.1:7860"));
        assert!(!policy.allows_host("other.test:7860"));
    }

    #[test]
    fn an_origin_is_our_own_or_listed() {
        let policy = policy("127.0.0.1:7860");
        for origin in ["http://127.0.0.1:7860", "http://localhost:7860", "https://game.test"] {
            assert!(policy.allows_origin(origin, "127.0.0.1:7860"), "{origin}");
        }
        for origin in
            ["null", "", "http://localhost:3000", "http://game.test", "https://game.test.other.test", "file://"]
        {
            assert!(!policy.allows_origin(origin, "127.0.0.1:7860"), "{origin}");
        }
        assert!(policy.allows_origin("https://classroom.test", "classroom.test"));
    }
}
