//! TLS to PostgreSQL that trusts `sslrootcert` alone.
//!
//! sqlx adds that file to the system's roots, so that with `verify-ca` any public certificate would
//! do, and it takes neither a verifier nor a socket. It is therefore led through a port on loopback.

use std::io::{self, ErrorKind};
use std::net::Ipv4Addr;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_util::either::Either;
use tokio_util::task::AbortOnDropHandle;

use super::url::Pinned;
use crate::base::entropy::random_bytes;
use crate::db::{Result, StoreError, TURN_TIMEOUT};
use crate::net::connection::accept;

const SSL_REQUEST: [u8; 8] = [0, 0, 0, 8, 4, 210, 22, 47];
/// As PostgreSQL limits it.
const MOST_STARTUP_BYTES: u32 = 10_000;

/// It takes no more connections once it is dropped.
pub(super) struct Tunnel {
    _listening: AbortOnDropHandle<()>,
}

struct Route {
    /// sqlx sends it before the database's name. Without it, any user of this machine could come
    /// through with the client's certificate.
    secret: String,
    address: (String, u16),
    name: ServerName<'static>,
    is_required: bool,
    tls: TlsConnector,
}

impl Tunnel {
    /// Gives the options that lead through it.
    pub(super) async fn open(
        options: PgConnectOptions,
        pinned: Pinned,
    ) -> Result<(Self, PgConnectOptions)> {
        let host = options.get_host().trim_matches(['[', ']']).to_owned();
        let route = Arc::new(Route {
            secret: hex::encode(random_bytes::<16>()),
            tls: Arc::new(client_config(&pinned)?).into(),
            name: host.clone().try_into().map_err(bad("the host's name"))?,
            address: (pinned.hostaddr.unwrap_or(host), options.get_port()),
            is_required: pinned.is_required,
        });
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let database = options.get_database().unwrap_or(options.get_username());
        let database = format!("{}{database}", route.secret);
        let options = options.hostaddr(Ipv4Addr::LOCALHOST).port(listener.local_addr()?.port());
        let listening = tokio::spawn(async move {
            loop {
                tokio::spawn(route.clone().carry(accept(&listener).await.0));
            }
        });
        let tunnel = Self { _listening: AbortOnDropHandle::new(listening) };
        Ok((tunnel, options.database(&database).ssl_mode(PgSslMode::Disable)))
    }
}

impl Route {
    async fn carry(self: Arc<Self>, mut near: TcpStream) -> io::Result<()> {
        near.set_nodelay(true)?;
        let startup = timeout(TURN_TIMEOUT, self.read_startup(&mut near)).await??;
        match timeout(TURN_TIMEOUT, self.connect()).await? {
            Ok(mut far) => {
                far.write_all(&with_length(&startup)).await?;
                far.flush().await?;
                copy_bidirectional(&mut near, &mut far).await.map(drop)
            }
            // As an ErrorResponse, so that the cause is what sqlx reports.
            Err(error) => {
                let fields = format!("SFATAL\0VFATAL\0C08001\0M{error}\0\0");
                near.write_all(&[b"E", &with_length(fields.as_bytes())[..]].concat()).await
            }
        }
    }

    /// The first message, without its length and the secret.
    async fn read_startup(&self, near: &mut TcpStream) -> io::Result<Vec<u8>> {
        let length = near.read_u32().await?.clamp(4, MOST_STARTUP_BYTES);
        let mut message = vec![0; length as usize - 4];
        near.read_exact(&mut message).await?;
        let at = memchr::memmem::find(&message, self.secret.as_bytes());
        let at = at.ok_or(ErrorKind::PermissionDenied)?;
        message.drain(at..at + self.secret.len());
        Ok(message)
    }

    async fn connect(&self) -> io::Result<Either<TlsStream<TcpStream>, TcpStream>> {
        let mut far = TcpStream::connect(&self.address).await?;
        far.set_nodelay(true)?;
        far.write_all(&SSL_REQUEST).await?;
        match far.read_u8().await? {
            b'S' => self.tls.connect(self.name.clone(), far).await.map(Either::Left),
            b'N' if !self.is_required => Ok(Either::Right(far)),
            _ => Err(io::Error::other("it does not offer TLS")),
        }
    }
}

fn with_length(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 4).to_be_bytes(), body].concat()
}

fn bad<E: std::fmt::Display>(what: &str) -> impl Fn(E) -> StoreError {
    move |cause| StoreError::Unusable(format!("{what} cannot be used for TLS: {cause}"))
}

#[allow(deprecated, reason = "the other provider needs more than a C compiler to build")]
fn client_config(pinned: &Pinned) -> Result<ClientConfig> {
    let read = |file, what| {
        let certificates = CertificateDer::pem_file_iter(file).and_then(Iterator::collect);
        certificates.map_err(bad(what))
    };
    let (provider, mut roots) = (crypto::ring::default_provider(), RootCertStore::empty());
    let certificates: Vec<_> = read(pinned.roots.as_path(), "sslrootcert")?;
    if roots.add_parsable_certificates(certificates.clone()).0 == 0 {
        return Err(bad("sslrootcert")("it holds no certificate"));
    }
    let algorithms = provider.signature_verification_algorithms;
    let verifier = Verifier { certificates, roots, checks_name: pinned.checks_name, algorithms };
    let config = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .map_err(bad("this build"))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let Some((certificate, key)) = &pinned.identity else {
        return Ok(config.with_no_client_auth());
    };
    let key = PrivateKeyDer::from_pem_file(key).map_err(bad("sslkey"))?;
    config
        .with_client_auth_cert(read(certificate.as_ref(), "sslcert")?, key)
        .map_err(bad("sslcert"))
}

#[derive(Debug)]
struct Verifier {
    certificates: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        shown: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let (parsed, all) = (ParsedCertificate::try_from(shown)?, self.algorithms.all);
        match verify_server_cert_signed_by_trust_anchor(&parsed, &self.roots, chain, now, all) {
            // PostgreSQL's manual makes a self-signed certificate that is marked as an authority.
            // webpki refuses that from a server, once it has checked the dates.
            Err(rustls::Error::InvalidCertificate(CertificateError::Other(_)))
                if self.certificates.contains(shown) => {}
            verdict => verdict?,
        }
        if self.checks_name {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
