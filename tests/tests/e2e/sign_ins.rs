//! Seeing and ending the other places where one is signed in.

use super::pty::Client;
use super::*;

async fn by_password(server: &Server) -> Result<Peer> {
    Peer::greet(server.address, json!({"name": "Ada", "password": "open sesame"})).await
}

#[tokio::test]
async fn a_player_ends_one_sign_in_or_all_the_others_and_nobody_else_s() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut first, mut brin) = (server.player("Ada").await?, server.player("Brin").await?);
    first.ask(json!({"type": "set_password", "password": "open sesame"}), "password_set").await?;
    let (second, mut third) = (by_password(&server).await?, by_password(&server).await?);
    let list = third.ask(json!({"type": "list_sign_ins"}), "sign_ins").await?["sign_ins"].take();
    assert_eq!([0, 1, 2].map(|at| list[at]["current"].clone()), [true, false, false]);
    assert_eq!([&list[1]["way"], &list[1]["address"]], ["client", "127.0.0.1"]);
    let end = |at: usize| json!({"type": "end_sign_ins", "id": list[at]["id"]});
    assert_eq!([brin.refusal(end(1)).await?, third.refusal(end(0)).await?], ["not_found"; 2]);
    for (message, left) in [(end(1), 2), (json!({"type": "end_sign_ins"}), 1)] {
        assert_eq!(
            third.ask(message, "sign_ins").await?["sign_ins"].as_array().unwrap().len(),
            left
        );
    }
    for (peer, answer) in [(first, "bad_token"), (second, "bad_token"), (third, "welcome")] {
        assert_eq!(answer_to(&server, token_of(&peer)).await?, answer);
    }
    Ok(())
}

#[tokio::test]
async fn a_new_password_comes_with_an_offer_to_end_the_others() -> Result<()> {
    let server = serve(&[]).await?;
    let mut thief = server.player("Ada").await?;
    thief.ask(json!({"type": "set_password", "password": "open sesame"}), "password_set").await?;
    let address = server.address.to_string();
    let mut ada = Client::start(server.folder(), &["--server", &address, "--name", "Ada"], &[])?;
    ada.sees("type its password").await?;
    ada.press_for("open sesame\r", "Join by code").await?;
    ada.press_for("ppa better one\ra better one\r", "End the others?").await?;
    ada.press_for("a", "signed in only here").await?;
    assert_eq!(answer_to(&server, token_of(&thief)).await?, "bad_token");
    Ok(())
}

#[tokio::test]
async fn an_ended_sign_in_can_neither_watch_a_private_hall_nor_change_the_account() -> Result<()> {
    let server = serve(&["--entry-code", "sesame"]).await?;
    let mut first = Peer::greet(server.address, json!({"name": "Ada", "entry": "sesame"})).await?;
    first.ask(json!({"type": "set_password", "password": "open sesame"}), "password_set").await?;
    let mut watcher = Peer::greet(server.address, json!({"entry": first.welcome["token"]})).await?;
    let mut second = by_password(&server).await?;
    second.ask(json!({"type": "end_sign_ins"}), "sign_ins").await?;
    assert_eq!(watcher.expect("error").await?["code"], "kicked");
    // As in the moment between a reset and the closing of the connection.
    sql(&server, "DELETE FROM tokens").await?;
    for message in [
        json!({"type": "set_password", "password": "mine again"}),
        json!({"type": "delete_account", "name": "Ada"}),
    ] {
        assert_eq!(second.refusal(message).await?, "bad_token");
    }
    by_password(&server).await.map(drop)
}
