//! Words for what went wrong on the way to the server, which blame the right thing.

use std::error::Error;
use std::{io, iter};

use reqwest::StatusCode;
use rustls::CertificateError;
use tiltyard_protocol::http::ErrorBody;

const CHECK: &str = "Check the address, and that it runs";
const CHECK_URL: &str = "Check the address, with its http:// or https:// and its path";
const WAIT: &str = "Try again later, or tell its host";
const LOG_IN: &str = "Put the right ones in its URL, as in https://NAME:PASSWORD@HOST";

pub(crate) struct ConnectError {
    pub(crate) cause: String,
    /// For someone who is at the command line.
    pub(crate) advice: &'static str,
}

impl From<ConnectError> for String {
    fn from(error: ConnectError) -> Self {
        error.cause
    }
}

impl ConnectError {
    pub(super) fn new(cause: impl Into<String>, advice: &'static str) -> Self {
        Self { cause: cause.into(), advice }
    }

    pub(super) fn silence(seconds: u64) -> Self {
        Self::new(format!("no answer in {seconds} seconds"), CHECK)
    }

    /// With a proxy in between, a connection that fails may be the one to the proxy.
    pub(super) fn behind_proxy(self) -> Self {
        if self.advice == CHECK {
            Self::new(self.cause, "Check that proxy, and the address")
        } else {
            self
        }
    }

    /// Of an answer that is not the one asked for.
    pub(super) fn of_answer(status: StatusCode, body: &[u8]) -> Self {
        if let Ok(body) = serde_json::from_slice::<ErrorBody>(body) {
            return Self::new(body.error.message, WAIT);
        }
        let (cause, advice) = match status.as_u16() {
            401 => ("it wants a name and a password that it knows", LOG_IN),
            403 => ("it does not let you in", "Ask its host"),
            407 => ("the proxy wants a name and a password that it knows", LOG_IN),
            429 => ("it has had too many requests", WAIT),
            500.. => ("a proxy answers, but the server behind it does not", WAIT),
            _ => ("what answers there is not a Tiltyard server", CHECK_URL),
        };
        Self::new(format!("{cause} (HTTP {status})"), advice)
    }

    /// By the innermost error. Those around it only say which layer passed it on.
    pub(super) fn of_error(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        let error = error.into();
        let outermost: &(dyn Error + 'static) = &*error;
        // The `source` of an I/O error passes over the error that it wraps.
        let chain =
            iter::successors(Some(outermost), |&error| match error.downcast_ref::<io::Error>() {
                Some(error) => error.get_ref().map(|wrapped| wrapped as _),
                None => error.source(),
            });
        let innermost = chain.last().unwrap_or(outermost);
        match innermost.downcast_ref() {
            Some(rustls::Error::InvalidCertificate(fault)) => Self::of_certificate(fault),
            Some(rustls::Error::InvalidMessage(_)) => Self::new("it does not speak TLS", CHECK_URL),
            _ => Self::new(innermost.to_string(), CHECK),
        }
    }

    fn of_certificate(fault: &CertificateError) -> Self {
        let (fault, advice) = match fault {
            CertificateError::ExpiredContext { .. }
            | CertificateError::NotValidYetContext { .. } => (
                "has expired, or is not valid yet".into(),
                "Check this machine's clock, or tell its host",
            ),
            CertificateError::NotValidForNameContext { .. } => {
                ("is for another name".into(), "Use the name that its host gives out")
            }
            // A bad signature comes of an issuer that has only the name of a trusted one.
            CertificateError::UnknownIssuer
            | CertificateError::BadSignature
            | CertificateError::UnsupportedSignatureAlgorithmForPublicKeyContext { .. } => (
                "is not signed by anyone that this machine trusts".into(),
                "If you trust it, set SSL_CERT_FILE to its issuer's certificate",
            ),
            other => (format!("cannot be used: {other}"), "Tell its host"),
        };
        Self::new(format!("its certificate {fault}"), advice)
    }
}
