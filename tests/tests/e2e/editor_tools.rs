//! The village editor, in Chromium.

use super::browser::{Browser, url};
use super::raids::OUTPOST;
use super::*;

#[tokio::test]
async fn a_phone_pastes_a_village_edits_it_by_touch_and_copies_its_text() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = Browser::named(&server, "phone", "Ada").await?;
    ada.press_for("7e", "spent 18 of").await?;
    ada.tap_for("paste", "Paste a village's text").await?;
    let paste = format!(
        "(() => {{ const clipboardData = new DataTransfer(); clipboardData.setData('text', {});
         document.querySelector('input').dispatchEvent(new ClipboardEvent('paste', {{clipboardData, bubbles: true}})) }})()",
        json!(OUTPOST)
    );
    ada.read(&paste).await?;
    ada.sees("Replace your draft?").await?;
    ada.tap_for("Replace it with the paste", "spent 276 of").await?;
    ada.tap_for("remove", "Space remove").await?;
    ada.run(&["clickText", "Ψ"]).await?;
    ada.sees("spent 191 of").await?;
    ada.run(&["allowClipboard"]).await?;
    ada.tap_for("copy", "is copied").await?;
    let copied = ada.run(&["evaluate", "navigator.clipboard.readText()"]).await?;
    assert!(
        copied.as_str().unwrap().contains("than that.\nname: Outpost\ntown hall: 2"),
        "{copied}"
    );
    ada.tap_for("publish", "Published.").await?;

    let mut brin = Browser::open("desktop", &url(&server, "raid/Ada")).await?;
    brin.sign_in("Brin", "Ada's Outpost").await.map(drop)
}
