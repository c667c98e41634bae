//! An HTTP client that keeps its connection.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use http::{HeaderMap, Request, Response};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper_util::rt::TokioIo;
use serde_json::Value;

pub struct Web {
    address: SocketAddr,
    from: Option<Ipv4Addr>,
    connection: Option<SendRequest<Full<Bytes>>>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }
}

impl Web {
    pub fn new(address: SocketAddr) -> Self {
        Self { address, from: None, connection: None }
    }

    pub fn calling_from(self, from: Ipv4Addr) -> Self {
        Self { from: Some(from), ..self }
    }

    /// Gives the response with its body unread.
    pub async fn begin(
        &mut self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
    ) -> Result<Response<Incoming>> {
        // The one POST that is ever made, to join Colyseus, takes an empty object.
        let body = if method == "POST" { "{}" } else { "" };
        let mut request =
            Request::builder().method(method).uri(path).header("host", self.address.to_string());
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let mut kept = self.connection.take();
        if let Some(sender) = &mut kept
            && sender.ready().await.is_err()
        {
            kept = None;
        }
        let sender = match kept {
            Some(sender) => sender,
            None => {
                let stream = crate::dial(self.address, self.from).await?;
                let (sender, connection) = handshake(TokioIo::new(stream)).await?;
                tokio::spawn(connection);
                sender
            }
        };
        Ok(self.connection.insert(sender).send_request(request.body(Full::from(body))?).await?)
    }

    pub async fn request(
        &mut self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
    ) -> Result<Reply> {
        let (head, body) = self.begin(method, path, headers).await?.into_parts();
        Ok(Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            body: body.collect().await?.to_bytes(),
        })
    }

    pub async fn get(&mut self, path: &str) -> Result<Reply> {
        self.request("GET", path, &[]).await
    }

    /// The body of a response that must succeed.
    pub async fn text(&mut self, path: &str) -> Result<String> {
        let reply = self.get(path).await?;
        ensure!(reply.status == 200, "{path} gave {}: {}", reply.status, reply.text());
        Ok(reply.text())
    }

    pub async fn json(&mut self, path: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.text(path).await?)?)
    }

    /// One sample from `/metrics`, named without its `tiltyard_`.
    pub async fn metric(&mut self, name: &str) -> Result<f64> {
        let (text, prefix) = (self.text("/metrics").await?, format!("tiltyard_{name} "));
        let value = text.lines().find_map(|line| line.strip_prefix(&prefix));
        Ok(value.with_context(|| format!("no metric {name}"))?.parse()?)
    }
}
