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
        [("\x1b\x1b[A", ""), ("\x1b[", "A"), ("\x1b[1;", "3B"), ("\x1b\x1bO", "D"), ("\x1b[3", "~")]
    {
        typed.push('x');
        ada.press_for(&format!("x{first}"), &format!("Say: {typed}_")).await?;
        ada.press(second)?;
    }
    ada.press_for("\r", &format!("Ada: {typed} ")).await?;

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
    ada.press_for("2\r", "Choose your class").await?;
    ada.press_for("\x1b[47:63;2u", "The match is paused").await?;
    ada.press_for("q", "Choose your class").await?;
    ada.loses("Paused").await?;
    ada.press_for("\x1b[1094::119u", "Current Health: 16").await?;
    ada.press("\x1b[1089::99;5u")?;
    assert_eq!(ada.exit().await?, 0);
    Ok(())
}
