//! What the compose files come to, and what stays out of the repository. No engine is needed.

use std::process::Command;

use super::*;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const FILES: [(&str, &str, &str); 2] = [
    ("docker-compose.yml", "server", "server"),
    ("docker-compose.cluster.yml", "balancer", "node2"),
];

pub(super) fn services(file: &str, variables: &[(&str, &str)]) -> Result<Value> {
    let mut compose = Command::new("docker-compose");
    compose.current_dir(ROOT).envs(variables.iter().copied());
    compose.args(["--env-file", "/dev/null", "-f", file, "config", "--format", "json"]);
    let output = compose.output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice::<Value>(&output.stdout)?["services"].take())
}

#[test]
fn only_a_hall_with_a_public_url_or_a_domain_is_published_beyond_loopback() -> Result<()> {
    let domain = ("TILTYARD_DOMAIN", "hall.example");
    let (url, local) = (("TILTYARD_PUBLIC_URL", "https://hall.example"), Some("127.0.0.1"));
    for (file, front, _) in FILES {
        for (variables, wanted) in [
            (&[("TILTYARD_PUBLIC_URL", "")][..], [local, local]),
            (&[url], [None, None]),
            (&[domain], [local, None]),
            (&[url, domain], [local, None]),
            (&[url, ("TILTYARD_PUBLISH_HTTP", "127.0.0.1")], [local, None]),
            (&[url, ("TILTYARD_PUBLISH_SSH", "127.0.0.1")], [None, local]),
        ] {
            let services = services(file, variables)?;
            let ports = services[front]["ports"].as_array().unwrap().iter();
            let found = ports.map(|it| (it["published"].as_str().unwrap(), it["host_ip"].as_str()));
            assert_eq!(Vec::from_iter(found), [("7878", wanted[0]), ("7822", wanted[1])], "{file}");
        }
    }
    Ok(())
}

#[test]
fn a_server_gets_the_host_s_settings_and_is_started_again_only_after_a_failure() -> Result<()> {
    let variables = [
        ("TILTYARD_PUBLIC", "true"),
        ("TILTYARD_METRICS_TOKEN", "sesame"),
        ("TILTYARD_KEEP_DAYS", "90"),
        ("TILTYARD_KEEP_REPLAYS", "5000"),
        ("TILTYARD_STORED_MB_PER_DAY", "10"),
    ];
    for (file, _, server) in FILES {
        let server = services(file, &variables)?[server].take();
        assert_eq!(server["restart"], "on-failure");
        variables.iter().for_each(|(name, value)| assert_eq!(server["environment"][name], *value));
    }
    let single = services("docker-compose.yml", &[("TILTYARD_FREE_MB", "500")])?;
    assert_eq!(single["server"]["environment"]["TILTYARD_FREE_MB"], "500");
    Ok(())
}

#[test]
fn the_cluster_s_database_has_no_network_and_its_nodes_trust_the_balancer_alone() -> Result<()> {
    let services = services("docker-compose.cluster.yml", &[])?;
    assert_eq!(services["postgres"]["network_mode"], "none");
    let trusted = &services["node2"]["environment"]["TILTYARD_TRUSTED_PROXIES"];
    assert_eq!(trusted, "10.78.78.2");
    assert_eq!(trusted, &services["balancer"]["networks"]["hall"]["ipv4_address"]);
    Ok(())
}

#[test]
fn caddy_is_pulled_run_and_trusted_only_with_a_domain() -> Result<()> {
    for ((file, front, server), others) in FILES.into_iter().zip(["", "10.78.78.2"]) {
        let trusted = |services: &Value| {
            services[server]["environment"]["TILTYARD_TRUSTED_PROXIES"].as_str().unwrap().to_owned()
        };
        let off = services(file, &[("TILTYARD_DOMAIN", "")])?;
        assert_eq!(off["caddy"]["deploy"]["replicas"], 0);
        assert_eq!(off["caddy"]["pull_policy"], "never");
        assert_eq!(trusted(&off), others);

        let domain = ("TILTYARD_DOMAIN", "hall.example");
        let on = services(file, &[domain])?;
        assert_eq!(on["caddy"]["environment"]["HALL"], format!("{front}:7878"));
        assert_eq!(on["caddy"]["networks"]["hall"]["ipv4_address"], "10.78.78.3");
        assert!(on[front]["networks"].get("hall").is_some());
        assert_eq!(trusted(&on), format!("{others},10.78.78.3").trim_start_matches(','));
        let relayed = services(file, &[domain, ("TILTYARD_TRUSTED_PROXIES", "192.0.2.1")])?;
        assert_eq!(trusted(&relayed), trusted(&on) + ",192.0.2.1");
    }
    Ok(())
}

#[test]
fn git_ignores_a_host_s_settings_and_data_but_not_the_project_s() -> Result<()> {
    let repository = tempfile::tempdir()?;
    std::fs::copy(format!("{ROOT}/.gitignore"), repository.path().join(".gitignore"))?;
    let git = |words: &[&str]| {
        Command::new("git").current_dir(&repository).args(words).output().unwrap().status.success()
    };
    assert!(git(&["init"]));
    let secret = ".env .env.local copy.db server/hall.db hall.db-wal hall.db-shm hall.db.lock hall.sqlite3
        hall.db.before-0.3.0 hall.replaced-1 hall.rescued-1 hall.dump hall.sql hall.sql.gz backups/one
        docker-compose.override.yml compose.override.yaml";
    let kept = "Cargo.lock migrations/0001_hall.sql tests/fixtures/releases/0.3.0/hall.db";
    for (files, is_ignored) in [(secret, true), (kept, false)] {
        for file in files.split_whitespace() {
            assert_eq!(git(&["check-ignore", file]), is_ignored, "{file}");
        }
    }
    Ok(())
}
