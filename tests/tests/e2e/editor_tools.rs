//! The village editor, in Chromium.

use super::browser::{Browser, url};
use super::raids::OUTPOST;
use super::*;

fn save(village: &Value) -> Value {
    json!({"type": "save_draft", "village": village})
}

#[tokio::test]
async fn a_phone_pastes_a_village_edits_it_by_touch_and_publishes_it() -> Result<()> {
    let server = serve(&[]).await?;
    let mut brin = server.player("Brin").await?;
    let plan = brin.ask(save(&json!(OUTPOST)), "draft").await?["plan"].take();
    let tower = plan["plots"].as_array().unwrap().iter().find(|it| it["kind"] == "wizard_tower");
    // The whole village fills the width, but for three quarters of a cell at each side.
    let number = |value: &Value| value.as_f64().unwrap();
    let [across, down] = [("x", "width"), ("y", "height")].map(|(axis, side)| {
        let cells = number(&tower.unwrap()[axis]) + 0.5 - number(&plan[side]) / 2.0;
        (cells / (number(&plan["width"]) + 1.5)).to_string()
    });

    let mut ada = Browser::named(&server, "phone", "Ada").await?;
    ada.run(&["reduceMotion"]).await?;
    ada.uses(&["Raid Build", "Build yours", "Whole village", "Test, publish", "Paste"]).await?;
    ada.run(&["fill", "A village's text", OUTPOST]).await?;
    ada.use_for("Replace it", "Spent 276 of").await?;
    // Otherwise the browser takes a finger's drag for its own scrolling.
    ada.finds("getComputedStyle(document.querySelector('.stage')).touchAction", "none").await?;
    ada.uses(&["Remove"]).await?;
    ada.run(&["tapField", &across, &down]).await?;
    ada.sees("Spent 276 of").await?;
    ada.use_for("Remove", "Spent 191 of").await?;
    ada.use_for("Undo", "Spent 276 of").await?;
    ada.uses(&["Remove"]).await?;
    ada.reloads("Spent 191 of").await?;

    ada.run(&["allowClipboard"]).await?;
    ada.uses(&["Test, publish"]).await?;
    ada.use_for("Copy its text", "is copied").await?;
    let copied = ada.read("navigator.clipboard.readText()").await?;
    assert!(copied.contains("than that.\nname: Outpost\ntown hall: 2"), "{copied}");
    ada.uses(&[
        "Test, publish",
        "Attack it yourself",
        "Leave the match",
        "End it",
        "Test, publish",
    ])
    .await?;
    ada.use_for("Publish it", "/villages/Ada").await?;

    let mut cato = Browser::open("laptop", &url(&server, "raid/Ada")).await?;
    cato.sign_in("Cato", "Outpost").await.map(drop)
}

#[tokio::test]
async fn whatever_is_edited_the_server_reads_its_text_as_the_same_village() -> Result<()> {
    let server = serve(&[]).await?;
    let mut ada = server.player("Ada").await?;
    let draft = ada.ask(save(&json!(OUTPOST)), "draft").await?;
    let edits = format!(
        "import(document.querySelector('script[src]').src.replace('drop', 'games/siege/blueprint')).then((script) => {{
            const {{ plan, designs }} = {draft}, blueprint = new script.Blueprint(plan, designs), versions = [];
            let seed = 1;
            const roll = (sides) => (seed = (seed * 48271) % 2147483647) % sides;
            const cell = () => ({{ x: roll(plan.width + 2) - 1, y: roll(plan.height + 2) - 1 }});
            for (let edit = 1; edit <= 600; edit++) {{
                const kind = ['wall', 'hut', 'cannon', 'wizard_tower'][roll(4)];
                [() => blueprint.remove(cell()), () => blueprint.shift(cell(), cell()),
                    () => blueprint.place({{ ...cell(), kind, level: roll(5) + 1 }})][roll(3)]();
                blueprint.plan.plots.sort((one, other) => one.y - other.y || one.x - other.x);
                if (edit % 20 == 0) versions.push([blueprint.text(), structuredClone(blueprint.plan)]);
            }}
            return versions;
        }})"
    );
    let mut page = Browser::open("laptop", &url(&server, "stats")).await?;
    let versions = page.run(&["evaluate", &edits]).await?;
    assert_ne!(versions[0][0], versions[29][0]);
    for version in versions.as_array().unwrap() {
        assert_eq!(
            ada.ask(save(&version[0]), "draft").await?["plan"],
            version[1],
            "{}",
            version[0]
        );
    }
    Ok(())
}
