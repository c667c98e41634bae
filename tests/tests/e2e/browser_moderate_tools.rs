//! Reporting and moderating from a phone.

use super::browser::{Browser, PAGE, url};
use super::browser_screens_tools::{audit, longest_name};
use super::*;

#[tokio::test]
async fn a_report_is_made_and_acted_on_by_touch_in_a_private_hall() -> Result<()> {
    let server = serve(&["--entry-code", "sesame", "--chat-lines", "100"]).await?;
    let (long, markup) = (longest_name(), "<img src=x><u>&amp;");
    let mut rude = Peer::greet(server.address, json!({"name": long, "entry": "sesame"})).await?;
    rude.ask(say(markup), "chat").await?;
    let mut ada = Browser::open("phone", &url(&server, "moderate")).await?;
    ada.run(&["fill", "Name", "Ada"]).await?;
    ada.use_for("Play$", "Entry code").await?;
    ada.run(&["fill", "Entry code", "sesame"]).await?;
    ada.use_for("Play$", "for the hall's moderators").await?;

    ada.uses(&["Back", &long]).await?;
    audit(&mut ada, &[("Report", "not told")]).await?;
    ada.run(&["fill", "What happened?", "<u>by touch"]).await?;
    ada.use_for("Send the report", "Report received").await?;
    ada.run(&["fill", "Say to everyone", &format!("/report {long} by typing")]).await?;
    ada.uses(&["Send"]).await?;
    order(&server, &["player", "promote", "Ada"]).await?;
    let page = ada.use_for("Moderate", "2 open reports").await?;
    assert!(page.contains(markup) && page.contains("<u>by touch") && page.contains("by typing"));
    assert_eq!(ada.read("document.querySelector('#app img, u')").await?, "null");

    ada.use_for("Mute", "How long").await?;
    ada.run(&["fill", "Reason", "5 minutes of spam"]).await?;
    audit(&mut ada, &[("Give the order", "Muted until")]).await?;
    let told = rude.expect("notice").await?["text"].take();
    assert!(told.as_str().unwrap().ends_with("UTC: 5 minutes of spam"), "{told}");
    ada.uses(&["Dismiss"]).await?;
    ada.use_for("Dismiss it", "1 open report.").await?;
    ada.use_for("Players", "Moderator").await?;
    ada.run(&["fill", "Search by name", "www"]).await?;
    ada.finds(&format!("{PAGE}.includes('Moderator')"), "false").await?;
    ada.uses(&[&long, "Ban"]).await?;
    audit(&mut ada, &[("Give the order", "Banned until")]).await?;
    assert_eq!(rude.expect("error").await?["code"], "banned");
    ada.uses(&["Unban", "Give the order"]).await?;
    audit(&mut ada, &[("Record", "Unban WWW")]).await?;

    order(&server, &["player", "demote", "Ada"]).await?;
    assert!(!ada.sees("for the hall's moderators").await?.contains("of spam"));
    Ok(())
}
