//! A browser's name: how it is kept and comes back, a private hall, and the account.

use super::browser::{Browser, HALL, guest_first, url};
use super::*;

const COOKIES: &str = "fetch('play/names').then((it) => it.text())";

#[tokio::test]
async fn the_server_s_cookies_bring_back_the_names_that_a_script_has_lost() -> Result<()> {
    let server = serve(&[]).await?;
    let mut browser = Browser::named(&server, "phone", "Ada").await?;
    browser.uses(&["Your account", "Use another name"]).await?;
    browser.sign_in("Brin", "Welcome, Brin").await?;
    browser.finds(COOKIES, "Brin").await?;
    assert_eq!(browser.read("document.cookie").await?, "");

    browser.read("localStorage.clear() || sessionStorage.clear()").await?;
    browser.reloads("Welcome, Brin").await?;
    browser.uses(&["Your account", "Use another name", "Go on as Ada"]).await?;
    browser.reloads("Welcome, Ada").await.map(drop)
}

#[tokio::test]
async fn no_other_site_can_read_or_set_a_name_s_cookie() -> Result<()> {
    let server = serve(&[]).await?;
    let ada = server.player("Ada").await?;
    let (mut web, token) = (server.web(), ada.welcome["token"].as_str().unwrap());
    let mut keep = async |token, home| {
        web.request("POST", "/play/names", &[("tiltyard-token", token), ("tiltyard-home", home)])
            .await
    };
    assert!(!keep("made up", "http://a/").await?.headers.contains_key("set-cookie"));
    assert_eq!(keep(token, "http://a/b;Domain=c").await?.status, 400);
    let kept = keep(token, "https://a/hall/").await?;
    let (cookie, terms) = kept.headers["set-cookie"].to_str()?.split_once("; ").unwrap();
    assert_eq!(terms, "SameSite=Strict; Max-Age=34560000; HttpOnly; Secure; Path=/hall/play/names");

    let from_elsewhere =
        [("origin", "http://other"), ("access-control-request-method", "POST"), ("cookie", cookie)];
    for method in ["GET", "OPTIONS"] {
        let answer = server.web().request(method, "/play/names", &from_elsewhere).await?;
        assert_eq!(answer.text().contains(token), method == "GET");
        assert!(!answer.headers.contains_key("access-control-allow-origin"), "{method}");
    }
    Ok(())
}

#[tokio::test]
async fn a_name_and_its_mutes_from_a_page_of_0_2_0_are_kept() -> Result<()> {
    let server = serve(&[]).await?;
    let (ada, mut rude) = (server.player("Ada").await?, server.player("Rude").await?);
    let (id, token) = (&ada.welcome["player"]["id"], &ada.welcome["token"]);
    sql(&server, &format!("INSERT INTO mutes VALUES ('{}', 'rude')", id.as_str().unwrap())).await?;
    rude.ask(say("boo"), "chat").await?;
    server.player("Kind").await?.ask(say("hello"), "chat").await?;

    let kept = json!([{ "id": id, "name": "Ada", "token": token, "hosts": ["localhost"] }]);
    let mut browser = Browser::open("laptop", &url(&server, "stats")).await?;
    browser
        .read(&format!("localStorage.setItem('tiltyard names /', {})", json!(kept.to_string())))
        .await?;
    assert!(!browser.goes(&url(&server, "play"), "hello").await?.contains("boo"));
    browser.uses(&["Your account", "Unmute", "Back"]).await?;
    browser.sees("boo").await.map(drop)
}

#[tokio::test]
async fn a_password_takes_a_name_to_another_browser_and_the_account_can_be_deleted() -> Result<()> {
    let server = serve(&[]).await?;
    let mut first = Browser::named(&server, "laptop", "Ada").await?;
    first.press_for("p", "Set a password").await?;
    first.run(&["fill", "New password, of 8 characters or more", "open sesame"]).await?;
    first.use_for("Set it", "Your password is set").await?;

    let mut second = Browser::open("phone", &url(&server, "play")).await?;
    second.sign_in("<b>", "cannot hold '<'").await?;
    second.sign_in("ada", "is taken").await?;
    for (password, then) in [("wrong guess", "not the password"), ("open sesame", HALL)] {
        second.run(&["fill", "Password", password]).await?;
        second.use_for("Play$", then).await?;
    }
    second.uses(&["Your account", "End all the others"]).await?;
    second.finds("document.querySelectorAll('.rows li').length", "1").await?;
    first.use_for("Play here", "no longer knows you").await?;

    second.uses(&["Delete your account"]).await?;
    second.run(&["fill", "Type your name, to confirm", "Ada"]).await?;
    second.use_for("Delete it for good", "No sign-up").await?;
    second.reloads("No sign-up").await?;
    assert_eq!(server.web().get("/api/v1/players/Ada").await?.status, 404);
    Ok(())
}

#[tokio::test]
async fn a_pass_or_the_code_takes_a_browser_into_a_private_hall_and_its_pages() -> Result<()> {
    let server = serve(&["--entry-code", "sesame"]).await?;
    let mut ada = Peer::greet(server.address, json!({"name": "Ada", "entry": "sesame"})).await?;
    let link = ada.ask(guest_first(), "table").await?["url"].take();
    let mut brin = Browser::open("laptop", &url(&server, "leaderboards")).await?;
    brin.sees("A private hall").await?;
    brin.run(&["go", link.as_str().unwrap()]).await?;
    brin.sign_in("Brin", "Fighter").await?;
    brin.finds("fetch('stats').then((it) => it.status)", "200").await?;

    let mut cato = Browser::open("phone", link.as_str().unwrap()).await?;
    cato.sees("This invitation has been used").await?;
    cato.sign_in("Cato", "Entry code").await?;
    cato.run(&["fill", "Entry code", "Sesame "]).await?;
    cato.use_for("Take your seat", HALL).await?;

    brin.run(&["tab", "1"]).await?;
    brin.run(&["go", &url(&server, "")]).await?;
    brin.finds("document.querySelector('.stage')?.ariaLabel", "Ada, Brin").await?;
    let id = id_of(&ada.ask(json!({"type": "resign"}), "ended").await?);
    brin.goes(&url(&server, &format!("replays/{id}")), "1×").await?;
    brin.run(&["tab", "0"]).await?;
    order(&server, &["player", "ban", "Brin", "--reason", "spam"]).await?;
    brin.sees("You are banned here: spam").await.map(drop)
}
