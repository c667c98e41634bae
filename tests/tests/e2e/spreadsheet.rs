//! Replays as CSV.

use super::*;

#[tokio::test]
async fn csv_has_a_row_for_each_seat_and_no_formula_and_keeps_names_apart() -> Result<()> {
    let server = serve(&[]).await?;
    let id = short_duel(&server, ["-1 Zoë", "O'Hara"]).await?;
    let later = short_duel(&server, ["'-1 Zoë", "'Tis"]).await?;
    let export = server.web().get("/api/v1/replays.csv?mode=classic").await?;
    assert_eq!(export.headers["content-type"], "text/csv; charset=utf-8");
    let text = export.text();
    let rows: Vec<Vec<_>> = text
        .strip_prefix('\u{feff}')
        .unwrap()
        .lines()
        .map(|row| row.split(',').collect())
        .collect();
    let column = |name| {
        let index = rows[0].iter().position(|heading| *heading == name).unwrap();
        rows[1..].iter().map(|row| row[index]).collect::<Vec<_>>()
    };
    assert_eq!(column("replay"), [&later, &later, &id, &id]);
    assert_eq!(column("player"), ["''-1 Zoë", "''Tis", "'-1 Zoë", "O'Hara"]);
    assert_eq!(
        [&column("result")[2..], &column("weapons")[2..]],
        [["win", "loss"], ["sword", "none"]]
    );
    assert_eq!(server.web().text("/api/v1/replays.csv?game=maze").await?.lines().count(), 1);
    Ok(())
}
