//! Topics that need care, or that may be misunderstood.
