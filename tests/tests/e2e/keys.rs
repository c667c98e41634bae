//! What terminals really send for keys, through a real one.

use super::pty::Client;
use super::*;

#[tokio::test]
async fn no_sequence_closes_or_sends_a_line_of_chat() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    let mut typed = String::new();
    ada.press_for("/", "Say:").await?;
    // The letter before each first half is seen before its second half is sent, in a later read.
    for (first, second) in
        [("\x1b\x1b[A", ""), ("\x1b[", "A"), ("\x1b[1;", "3B"), ("\x1b\x1bO", "C"), ("\x1b[3", "~")]
    {
        typed.push('x');
        ada.press_for(&format!("x{first}"), &format!("Say: {typed}_")).await?;
        ada.press(second)?;
    }
    ada.press_for("\r", &format!("Ada: {typed} ")).await?;

    ada.press_for("/Wlma\x1b[D\x1b[D\x1b[Di\r\n", "Ada: Wilma").await?;
    ada.press_for("/a secret", "secret_").await?;
    ada.press("\x1b\r")?;
    ada.loses("Say:").await?;
    assert!(!ada.press_for("/done\r", "Ada: done").await?.contains("secret"));
    Ok(())
}

#[tokio::test]
async fn kitty_reports_work_under_shift_and_on_a_russian_layout() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Client::named(&server, "Ada").await?;
    ada.press_for("\x1b[52:36;2u", "Meet every monster").await?;
    ada.press_for("/\x1b[52:36;2u\x1b[1094::119u\r", "Ada: $ц").await?;
    ada.press_for(&format!("{CLASSIC}\r"), "Choose your class").await?;
    ada.press_for("\x1b[47:63;2u", "The match is paused").await?;
    ada.press_for("q", "Choose your class").await?;
    ada.loses("Paused").await?;
    ada.press_for("\x1b[1094::119u", "Current Health: 16").await?;
    ada.press("\x1b[1089::99;5u")?;
    assert_eq!(ada.exit().await?, 0);
    Ok(())
}

#[tokio::test]
async fn a_sentence_typed_across_the_start_and_the_end_of_a_match_is_only_said() -> Result<()> {
    let server = serve(&[]).await?;
    let (mut ada, mut brin) = (Client::named(&server, "Ada").await?, server.player("Brin").await?);
    ada.press_for(&format!("{CLASSIC}m"), "Looking for another player").await?;
    ada.press_for("/a ", "a _").await?;
    brin.ask(queue("arena/classic"), "snapshot").await?;
    ada.sees("Say to the match: a _").await?;
    ada.press("quick game today\r\n")?;
    assert_eq!(brin.expect("chat").await?["text"], "a quick game today");

    ada.press_for("/g", "Say: g_").await?;
    brin.ask(json!({"type": "resign"}), "ended").await?;
    ada.sees("VICTORY").await?;
    ada.press_for("reat game\r\n", "others would hear it now").await?;
    ada.press("\r\n")?;
    assert_eq!(brin.expect("chat").await?["text"], "great game");
    Ok(())
}
