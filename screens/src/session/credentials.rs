//! Whom each `hello` speaks for, and what it offers as proof.

use tiltyard_protocol::client::{Encoding, Hello};
use tiltyard_protocol::{Address, ErrorCode, Name, PROTOCOL, Player, PlayerId};

use super::{Device, Effect, Identity, Outbox, Way};

#[derive(Default)]
pub(crate) struct Credentials {
    claim: Claim,
    /// The claim to make on reaching the hall. Until then a link is only being looked at, which
    /// needs no name, and must not take the player's own from a match in another tab.
    later: Option<Claim>,
    server_id: String,
    /// The identity in use, which outlasts a config folder that cannot be written.
    identity: Option<Identity>,
    /// The name whose token the player has been warned about sending to this host.
    warned_of: Option<PlayerId>,
    entry_code: Option<String>,
    /// What may yet be offered on this connection, if the hall is private. The best comes last.
    entries: Vec<String>,
}

#[derive(Clone, Default)]
enum Claim {
    /// Whichever name was used last and is free.
    #[default]
    Usual,
    /// Nobody, while a name is being asked for.
    Nobody,
    /// A name from the command line.
    Given(Name),
    /// A name that the player has typed, and perhaps its password.
    Typed(Name, Option<String>),
}

/// The player must choose a name, or agree to this one.
pub(crate) struct NameQuestion {
    pub(crate) name: String,
    pub(crate) note: String,
}

/// What to do once the hall has refused a `hello`.
pub(crate) enum AfterRefusal {
    /// Say it again, with this for a private hall.
    Retry(Option<String>),
    /// The hall does not know the token of this name.
    Forgotten(String),
    /// The name needs a password or an entry code, or cannot be had.
    NameRefused(Name),
    ShutOut,
    /// It is no fault of the name's, so connect again later.
    Redial,
}

impl Credentials {
    pub(crate) fn new(name: Option<Name>, only_looks: bool) -> Self {
        let claim = name.map_or(Claim::Usual, Claim::Given);
        match only_looks {
            true => Self { claim: Claim::Nobody, later: Some(claim), ..Self::default() },
            false => Self { claim, ..Self::default() },
        }
    }

    pub(crate) fn only_looks(&self) -> bool {
        self.later.is_some()
    }

    /// Says whether a name had been held back.
    pub(crate) fn stop_looking(&mut self) -> bool {
        self.later.take().map(|claim| self.claim = claim).is_some()
    }

    pub(crate) fn is_typed(&self) -> bool {
        matches!(self.claim, Claim::Typed(..))
    }

    pub(crate) fn set_typed(&mut self, name: Name, password: Option<String>) {
        self.claim = Claim::Typed(name, password);
    }

    pub(crate) fn set_entry_code(&mut self, code: Option<String>) {
        self.entry_code = code;
    }

    /// Picks the identity for a new connection from those that are `kept` for its server. An
    /// `invitation` with a pass in it lets a new name into a private hall.
    pub(crate) fn choose(
        &mut self,
        server_id: String,
        kept: Vec<Identity>,
        invitation: Option<&str>,
        address: &Address,
        device: &Device,
    ) -> Option<NameQuestion> {
        let current = self.identity.take().filter(|_| self.server_id == server_id);
        self.server_id = server_id;
        let all_in_use = kept.first().filter(|_| kept.iter().all(|it| it.in_use)).cloned();
        let all: Vec<_> = current.into_iter().chain(kept).collect();
        let mut known = all.iter().cloned();
        self.identity = match &self.claim {
            Claim::Nobody => None,
            Claim::Usual => known.find(|identity| !identity.in_use),
            Claim::Given(name) | Claim::Typed(name, _) => {
                known.find(|identity| Name::key_of(&identity.name) == name.key())
            }
        };
        let agreed_to = self.warned_of.filter(|_| self.is_typed());
        // Over SSH, the hall hands over only what was kept for this very server.
        let is_trusted = |known: &Identity| {
            !device.is_terminal() || known.has_been_used_at(address) || agreed_to == Some(known.id)
        };
        let token = all.iter().find(|known| is_trusted(known)).map(|known| known.token.clone());
        let has_name = matches!(self.claim, Claim::Given(_) | Claim::Typed(..));
        let pass = invitation.filter(|code| has_name && code.contains('-')).map(str::to_owned);
        self.entries = [token, self.entry_code.clone(), pass].into_iter().flatten().collect();

        let (name, note) = match (&self.claim, &self.identity, all_in_use, &device.way) {
            (Claim::Usual, None, None, Way::Ssh { user, .. }) => (user.clone(), String::new()),
            (Claim::Usual, None, None, _) => Default::default(),
            (Claim::Usual, None, Some(Identity { name, .. }), _) => (
                String::new(),
                format!("{name} is playing in another terminal. Choose a second name."),
            ),
            (_, Some(known @ Identity { name, .. }), ..) if !is_trusted(known) => {
                self.warned_of = Some(known.id);
                let host = address.machine();
                let note = format!(
                    "{host} says that it is the server where you are {name}. Go on only if you trust it."
                );
                (name.clone(), note)
            }
            _ => return None,
        };
        (self.claim, self.identity) = (Claim::Nobody, None);
        Some(NameQuestion { name, note })
    }

    pub(crate) fn hello(&self, entry: Option<String>, device: &Device) -> Hello {
        let mut hello = Hello { protocol: PROTOCOL, entry, acks: true, ..Default::default() };
        // Over SSH the messages cross no wire.
        if device.is_terminal() {
            (hello.encoding, hello.all_compact) = (Some(Encoding::Compact), true);
        }
        match (&self.identity, &self.claim) {
            (Some(identity), _) => hello.token = Some(identity.token.clone()),
            (None, Claim::Given(name)) => hello.name = Some(name.to_string()),
            (None, Claim::Typed(name, password)) => {
                (hello.name, hello.password) = (Some(name.to_string()), password.clone())
            }
            (None, Claim::Usual | Claim::Nobody) => {}
        }
        hello
    }

    pub(crate) fn refused(&mut self, code: ErrorCode) -> AfterRefusal {
        if code == ErrorCode::EntryRequired {
            if let Some(entry) = self.entries.pop() {
                return AfterRefusal::Retry(Some(entry));
            }
            self.entry_code = None;
        }
        let lost = self.identity.take_if(|_| code == ErrorCode::BadToken);
        let after = match (lost, &self.identity, &self.claim) {
            (Some(_), _, Claim::Typed(..)) => return AfterRefusal::Retry(None),
            // The name may have been deleted, so it is not simply made again.
            (Some(lost), ..) => AfterRefusal::Forgotten(lost.name),
            (_, None, Claim::Given(name) | Claim::Typed(name, _)) => {
                AfterRefusal::NameRefused(name.clone())
            }
            (_, None, _) if code == ErrorCode::EntryRequired => return AfterRefusal::ShutOut,
            _ => return AfterRefusal::Redial,
        };
        self.claim = Claim::Nobody;
        after
    }

    /// Has the player's name stored, with a new token or else the one in use.
    pub(crate) fn keep(
        &mut self,
        player: &Player,
        token: Option<String>,
        address: &Address,
        outbox: &mut Outbox,
    ) {
        let (old_token, hosts) = self.identity.take().map(|old| (old.token, old.hosts)).unzip();
        let Some(token) = token.or(old_token) else { return };
        let mut hosts = hosts.unwrap_or_default();
        hosts.retain(|host| host != address.machine());
        hosts.push(address.machine().to_owned());
        self.claim = player.name.parse().map_or(Claim::Usual, Claim::Given);
        let identity =
            Identity { id: player.id, name: player.name.clone(), token, hosts, in_use: false };
        self.identity = Some(identity.clone());
        outbox.push(Effect::SaveIdentity { server_id: self.server_id.clone(), identity });
    }

    pub(crate) fn forget(&self, player: PlayerId, outbox: &mut Outbox) {
        outbox.push(Effect::DeleteIdentity { server_id: self.server_id.clone(), player });
    }
}
