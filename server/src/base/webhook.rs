//! Where the hall calls its players. The URL is a secret, so nothing here shows it.

use std::fmt;

use reqwest::Url;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Service {
    Discord,
    Slack,
    Mattermost,
    Ntfy,
}

impl Service {
    /// Told from the URL, however it is mistyped.
    pub(crate) fn of(url: &str) -> Option<Self> {
        let marks = [
            ("/api/webhooks/", Self::Discord),
            ("hooks.slack.com/", Self::Slack),
            ("/services/t", Self::Slack),
            ("/hooks/", Self::Mattermost),
            ("ntfy.", Self::Ntfy),
        ];
        marks.into_iter().find(|(mark, _)| url.to_lowercase().contains(mark)).map(|(_, it)| it)
    }
}

#[derive(Clone, clap::Args)]
pub(crate) struct WebhookSettings {
    /// A webhook of Discord, Slack or Mattermost, or an ntfy topic, in which to call players [default: none]
    #[arg(
        long,
        env = "TILTYARD_WEBHOOK",
        global = true,
        value_name = "URL",
        hide_env_values = true
    )]
    webhook: Option<String>,

    /// Which service that is [default: told from the URL]
    #[arg(long, env = "TILTYARD_WEBHOOK_FORMAT", global = true, value_name = "NAME")]
    #[arg(ignore_case = true, hide_env_values = true)]
    webhook_format: Option<Service>,
}

pub(crate) struct Webhook {
    pub(crate) url: Url,
    pub(crate) service: Service,
}

impl WebhookSettings {
    /// Clap does not check the URL, since its error would repeat it.
    pub(crate) fn check(&self) -> Result<Option<Webhook>, &'static str> {
        let Some(typed) = &self.webhook else { return Ok(None) };
        let typed = typed.trim_matches(|it: char| it.is_whitespace() || "<>\"'".contains(it));
        let scheme = if typed.contains("://") { "" } else { "https://" };
        let url = Url::parse(&format!("{scheme}{typed}")).ok();
        let url = url.filter(|it| ["http", "https"].contains(&it.scheme()) && it.path() != "/");
        let url =
            url.ok_or("--webhook (TILTYARD_WEBHOOK) needs a whole URL, as its service gave it")?;
        let service = self.webhook_format.or(Service::of(typed)).ok_or(
            "the webhook's URL does not tell its service. \
             Set --webhook-format (TILTYARD_WEBHOOK_FORMAT) to discord, slack, mattermost or ntfy",
        )?;
        Ok(Some(Webhook { url, service }))
    }
}

impl fmt::Debug for WebhookSettings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WebhookSettings")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_service_is_told_from_its_url_however_that_is_pasted() {
        let check = |url: &str| {
            let settings = WebhookSettings { webhook: Some(url.into()), webhook_format: None };
            settings.check().map(|it| it.map(|it| (it.service, it.url.scheme().to_owned())))
        };
        for (url, service) in [
            ("https://discord.com/api/webhooks/1/sesame", Service::Discord),
            (" <https://discordapp.com/api/webhooks/1/sesame?thread_id=2>\r", Service::Discord),
            ("\"https://hooks.slack.com/services/T1/B2/sesame\"", Service::Slack),
            ("https://chat.example.org/hooks/sesame", Service::Mattermost),
            ("ntfy.sh/sesame", Service::Ntfy),
        ] {
            assert_eq!(check(url), Ok(Some((service, "https".into()))), "{url}");
        }
        for url in ["https://example.org/sesame", "https://ntfy.sh", "ftp://ntfy.sh/a", "sesame"] {
            assert!(check(url).is_err(), "{url}");
        }
    }
}
