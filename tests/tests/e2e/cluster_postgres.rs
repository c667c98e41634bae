//! What a node asks of PostgreSQL and of its URL, and what it refuses.

use std::process::Command;

use tiltyard_tests::{Cluster, Services};

use super::*;

pub(super) fn node_on(urls: &Urls) -> Result<Server> {
    let mut node = Server::on_file([SERVER])?;
    node.urls = Some(urls.clone());
    Ok(node)
}

/// What a node says as it fails to start.
pub(super) async fn refusal(urls: &Urls) -> Result<String> {
    let started = node_on(urls)?.start().await;
    started.err().map(|error| error.to_string()).ok_or(anyhow::anyhow!("it has started"))
}

const MIGRATIONS: &str = "SELECT count(*) FROM _sqlx_migrations";
const FORGET_LAST_MIGRATION: &str =
    "DELETE FROM _sqlx_migrations WHERE version = (SELECT max(version) FROM _sqlx_migrations)";

async fn assert_all_refuse(urls: &Urls, cause: &str) -> Result<()> {
    let (before, other) = (urls.sql(MIGRATIONS)?, node_on(urls)?);
    let file = other.file("old.db").display().to_string();
    std::fs::write(&file, "")?;
    for error in [
        refusal(urls).await?,
        try_order(&other, &["players"]).await?.unwrap_err(),
        try_order(&other, &["import", &file]).await?.unwrap_err(),
    ] {
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(urls.sql(MIGRATIONS)?, before);
    Ok(())
}

#[tokio::test]
async fn nothing_of_another_version_or_schema_touches_the_database_of_a_running_node() -> Result<()>
{
    let mut cluster =
        Cluster::start(Services::start(false)?, vec![Server::on_file([SERVER])?], false).await?;
    let urls = cluster.urls.clone();
    let version = urls.sql("SELECT version FROM nodes")?;
    urls.sql("UPDATE nodes SET version = '0.1.9'")?;
    assert_all_refuse(&urls, "a node of version 0.1.9 is running").await?;
    urls.sql(&format!("UPDATE nodes SET version = '{version}'; {FORGET_LAST_MIGRATION}"))?;
    assert_all_refuse(&urls, "Stop all nodes to upgrade").await?;

    // Without NATS it does not renew its lease.
    cluster.services.nats.stop();
    super::storage::await_health(&cluster.nodes[0], 503).await?;
    urls.sql("UPDATE nodes SET renewed_at = now() - interval '1 h'")?;
    let error = try_order(&cluster.nodes[0], &["players"]).await?.unwrap_err();
    assert!(error.contains("Stop all nodes to upgrade"), "{error}");
    Ok(())
}

#[tokio::test]
async fn nodes_that_start_together_all_join_and_a_dead_version_s_lease_is_ended() -> Result<()> {
    let services = Services::start(false)?;
    let urls = services.new_hall()?;
    let mut nodes = [node_on(&urls)?, node_on(&urls)?, node_on(&urls)?];
    futures_util::future::try_join_all(nodes.iter_mut().map(Server::start)).await?;
    for node in &mut nodes {
        assert!(node.terminate().await?.success());
    }
    urls.sql("INSERT INTO nodes VALUES ('1', '0.1.9', now() - interval '1 min')")?;
    order(&nodes[0], &["players"]).await?;
    assert_eq!(urls.sql("SELECT count(*) FROM nodes")?, "0");

    urls.sql("INSERT INTO _sqlx_migrations VALUES (99, 'later', now(), true, '', 0)")?;
    assert_all_refuse(&urls, "a newer version of Tiltyard wrote it").await
}

#[tokio::test]
async fn a_database_that_cannot_keep_a_hall_is_refused_and_left_empty() -> Result<()> {
    let services = Services::start(false)?;
    let urls = services.new_hall()?;
    for encoding in ["latin1", "sql_ascii"] {
        urls.sql(&format!(
            "CREATE DATABASE {encoding} TEMPLATE template0 ENCODING '{encoding}' LOCALE 'C'"
        ))?;
        let urls = Urls { name: encoding.into(), ..urls.clone() };
        let error = refusal(&urls).await?;
        assert!(error.contains(&format!("encoding is {}", encoding.to_uppercase())), "{error}");
        assert_eq!(urls.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")?, "0");
    }
    urls.sql(&format!("ALTER DATABASE {} SET default_transaction_read_only = on", urls.name))?;
    assert!(refusal(&urls).await?.contains("it is read-only"));
    Ok(())
}

#[tokio::test]
async fn every_connection_overrides_the_database_s_defaults_also_through_pgbouncer() -> Result<()> {
    let services = Services::start(false)?;
    let (by_session, by_transaction) =
        (services.pooler("session")?, services.pooler("transaction")?);
    let settings = [
        ("default_transaction_isolation", "serializable", "read committed"),
        ("synchronous_commit", "off", "on"),
        ("statement_timeout", "20s", "0"),
        ("lock_timeout", "20s", "0"),
        ("idle_session_timeout", "20s", "0"),
        ("idle_in_transaction_session_timeout", "20s", "2s"),
        ("standard_conforming_strings", "off", "on"),
    ];
    for postgres in [services.postgres.address, by_session.address] {
        let urls = services.new_hall()?;
        for (name, default, _) in settings {
            urls.sql(&format!("ALTER DATABASE {} SET {name} = '{default}'", urls.name))?;
        }
        let mut node = node_on(&Urls { postgres, ..urls.clone() })?;
        node.start().await?;
        let current = settings.map(|(name, ..)| format!("current_setting('{name}')")).join(", ");
        urls.sql(&format!(
            "CREATE TABLE seen (writing text, settings text);
             CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                 INSERT INTO seen VALUES (TG_TABLE_NAME, concat_ws(',', {current})); RETURN NULL; END $$"
        ))?;
        // The writer, the pool and the lease write one each.
        for table in ["players", "hall", "nodes"] {
            urls.sql(&format!(
                "CREATE TRIGGER note AFTER INSERT OR UPDATE ON {table} FOR EACH ROW EXECUTE FUNCTION note()"
            ))?;
        }
        let mut cato = node.player("Cato").await?;
        cato.ask(queue("arena/tactical"), "queued").await?;
        await_count(&node, "SELECT count(DISTINCT writing) FROM seen", 3).await?;
        let wanted = settings.map(|(.., wanted)| wanted).join(",");
        assert_eq!(urls.sql("SELECT DISTINCT settings FROM seen")?, wanted);
        assert_verifies(&node, &short_duel(&node, ["Ada", "Brin"]).await?).await?;
    }
    let shared = Urls { postgres: by_transaction.address, ..services.new_hall()? };
    assert!(refusal(&shared).await?.contains("Set the pooler to session mode"));
    Ok(())
}

/// Makes NAME.crt and NAME.key. With no `issuer` it is an authority, as in PostgreSQL's manual.
fn certificate(folder: &std::path::Path, name: &str, issuer: Option<&str>) -> Result<()> {
    let issued =
        issuer.map(|by| format!("-CA {by}.crt -CAkey {by}.key -addext basicConstraints=CA:FALSE"));
    let arguments = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} -out {name}.crt
         -keyout {name}.key -addext subjectAltName=DNS:localhost {}",
        issued.unwrap_or_default()
    );
    let mut openssl = Command::new("openssl");
    assert!(
        openssl.current_dir(folder).args(arguments.split_whitespace()).output()?.status.success()
    );
    Ok(())
}

#[tokio::test]
async fn a_url_connects_only_where_psql_does() -> Result<()> {
    let (mut services, folder) = (Services::start(false)?, tempfile::tempdir()?);
    let (urls, home) = (services.new_hall()?, folder.path());
    for (name, issuer) in
        [("right", None), ("wrong", None), ("db", Some("right")), ("hall", Some("right"))]
    {
        certificate(home, name, issuer)?;
    }
    std::fs::write(home.join("open.key"), std::fs::read(home.join("hall.key"))?)?;
    std::fs::create_dir_all(home.join("wary/.postgresql"))?;
    std::fs::copy(home.join("wrong.crt"), home.join("wary/.postgresql/root.crt"))?;
    let serve_as = |services: &mut Services, name: &str, method: &str| {
        let text = |file: String| std::fs::read_to_string(home.join(file));
        services.write("data/server.crt", &text(format!("{name}.crt"))?)?;
        services.write("data/server.key", &text(format!("{name}.key"))?)?;
        services.write("data/root.crt", &text("right.crt".into())?)?;
        services.write("data/postgresql.auto.conf", "ssl = on\nssl_ca_file = 'root.crt'")?;
        services.write("data/pg_hba.conf", &format!("hostssl all all all {method}"))?;
        services.postgres.stop();
        services.postgres.start()
    };
    // The right authority is one of the system's roots throughout.
    let connects = |program: &str, query: &str, variable: &str| {
        let url = format!("{}?{query}", urls.database().replace("127.0.0.1", "localhost"));
        let mut command = Command::new(program);
        command.current_dir(home).env("HOME", home).env("SSL_CERT_FILE", "right.crt");
        command.env("PGHOSTADDR", "127.0.0.1").envs(variable.split_once('='));
        match program {
            "psql" => command.args(["-Xc", "SELECT 1", &url]),
            _ => command.args(["--database", &url, "players"]),
        };
        command.output().unwrap().status.success()
    };
    let check = async |cases: &[(&str, &str, bool)]| {
        let (query, variable, _) = cases[0];
        eventually("PostgreSQL", async || connects("psql", query, variable).then_some(())).await?;
        for &(query, variable, wanted) in cases {
            let both = ["psql", SERVER].map(|program| connects(program, query, variable));
            assert_eq!(both, [wanted; 2], "{query} {variable}");
        }
        anyhow::Ok(())
    };
    serve_as(&mut services, "db", "trust")?;
    check(&[
        ("sslmode=require", "", true),
        ("sslmode=require&sslrootcert=right.crt&connect_timeout=5", "", true),
        ("sslmode=verify-full&channel_binding=prefer", "PGSSLROOTCERT=right.crt", true),
        ("sslmode=verify-ca&sslrootcert=right.crt&host=other", "", true),
        ("sslmode=verify-full&sslrootcert=right.crt&host=other", "", false),
        ("sslrootcert=wrong.crt", "", false),
        ("sslmode=require&sslrootcert=wrong.crt", "", false),
        ("sslmode=verify-ca&sslrootcert=wrong.crt", "", false),
        ("sslmode=verify-full&sslrootcert=wrong.crt", "", false),
        ("sslmode=require", "PGSSLROOTCERT=wrong.crt", false),
        ("sslmode=require", "HOME=wary", false),
        ("sslmode=verify-full", "", false),
        ("application_name=a#b&sslmode=verify-full", "", false),
        ("ssl_mode=require", "", false),
        ("ssl-mode=require", "", false),
        ("sslmode=REQUIRE", "", false),
        ("sslmode", "", false),
        ("password=%zz", "", false),
        ("channel_binding=require", "", false),
        ("gssencmode=require", "", false),
        ("target_session_attrs=standby", "", false),
        ("", "PGSSLMODE=verify_full", false),
        ("", "PGCHANNELBINDING=require", false),
        ("", "PGSERVICE=missing", false),
    ])
    .await?;
    assert!(connects(SERVER, "sslrootcert=system", ""));
    assert!(!connects(SERVER, "sslrootcert=system", "SSL_CERT_FILE=wrong.crt"));

    serve_as(&mut services, "right", "cert")?;
    check(&[
        ("sslmode=verify-full&sslrootcert=right.crt&sslcert=hall.crt&sslkey=hall.key", "", true),
        ("sslmode=require&sslcert=hall.crt&sslkey=hall.key", "", true),
        ("sslmode=require&sslcert=hall.crt&sslkey=open.key", "", false),
        ("sslmode=require&sslrootcert=wrong.crt&sslcert=hall.crt&sslkey=hall.key", "", false),
        ("sslmode=require&sslrootcert=right.crt", "", false),
    ])
    .await?;
    let variables = ["PGSSLROOTCERT=right.crt", "PGSSLCERT=hall.crt", "PGSSLKEY=hall.key"];
    let variables = variables.map(|it| it.replace('=', &format!("={}/", home.display())));
    let mut node = node_on(&urls)?;
    node.command.splice(..0, ["env".into()].into_iter().chain(variables));
    node.start().await?;
    assert_verifies(&node, &short_duel(&node, ["Ada", "Brin"]).await?).await
}

#[tokio::test]
async fn no_password_is_shown_wherever_it_is_put() -> Result<()> {
    let services = Services::start(false)?;
    let urls = services.new_hall()?;
    let (database, place) = (urls.database(), format!("{}/{}", urls.postgres, urls.name));
    let mut node = Server::on_file([SERVER])?;
    node.urls = Some(Urls { name: format!("{}?password=open@sesame", urls.name), ..urls.clone() });
    node.start().await?;
    assert!(!node.log().contains("sesame"), "{}", node.log());

    let nats = format!("--nats=nats://{}", urls.nats);
    let flag = |url: String| format!("--database={url}");
    for arguments in [
        [flag(format!("{database}0?password=open@sesame")), nats.clone()],
        [flag(format!("{database}&password=sesame")), nats.clone()],
        [flag(format!("{database}?password=open&sesame=1")), nats],
        [flag(format!("postgres:/hall:sesame@{place}")), "players".into()],
        [flag("host=127.0.0.1 password=sesame".into()), "players".into()],
        [format!("postgres://hall:sesame@{place}"), "players".into()],
        [flag(database.clone()), "--nats=nats://127.0.0.1:1?token=open@sesame".into()],
        [flag(database.clone()), "--nats=nats://hall:sesame".into()],
    ] {
        let output = Command::new(SERVER).arg("--listen=0").args(&arguments).output()?;
        let said = String::from_utf8([output.stdout, output.stderr].concat())?;
        assert!(!output.status.success() && !said.contains("sesame"), "{arguments:?}: {said}");
    }
    Ok(())
}
