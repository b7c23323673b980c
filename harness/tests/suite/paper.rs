//! Pages in print, read back from Chromium's PDF.

use crate::browser::Browser;
use crate::support::*;

const TEAMS: usize = 45;

/// The text of each sheet of a board with these problems. Each row takes several lines.
fn printed(browser: &Browser, titles: &[String]) -> Vec<String> {
    let problem =
        |title: &String| contest("", "").replace("name = \"Cup\"", "").replace("guess", title);
    let mut text = format!(
        "name = \"Cup\"\nroster = \"teams.csv\"\n{}",
        titles.iter().map(problem).collect::<String>()
    );
    let mut roster = "id,name\n".to_owned();
    for team in 0..TEAMS {
        roster += &format!("t{team},Top{team:02} Wolfeschlegelstein Featherstonehaugh\n");
        text += &format!(
            "[[adjustment]]\nteam = \"t{team}\"\npoints = 1\nreason = \"Bottom{team:02}\"\nprivate = false\n"
        );
    }
    let room = Room::with(&text, &[]);
    room.write("teams.csv", roster);
    for title in titles {
        room.write(&format!("submissions/t0/{title}.c"), example("solver.c"));
    }
    room.judge("run contest.toml").exits(0);
    room.judge("leaderboard contest.toml --output board.html").exits(0);
    browser.open(&format!("file://{}", room.path("board.html").display()));
    room.write("board.pdf", browser.print());
    let text = room.shell("pdftotext -layout board.pdf -").exits(0).out;
    text.split_terminator('\u{c}').map(Into::into).collect()
}

#[test]
#[ignore = "needs Chromium and pdftotext"]
fn a_printed_board_has_every_column_its_titles_on_each_sheet_and_whole_rows() {
    let browser = Browser::start();
    for problems in [1, 2, 7, 16] {
        let titles: Vec<String> = (0..problems).map(|number| format!("P{number:02}")).collect();
        let sheets = printed(&browser, &titles);
        let with_rows: Vec<&String> = sheets.iter().filter(|sheet| sheet.contains("Top")).collect();
        assert!(with_rows.len() > 1, "{sheets:?}");
        for sheet in &with_rows {
            let head = sheet.split("Top").next().unwrap();
            contains(head, &["Team", "Points"]);
            titles.iter().for_each(|title| contains(head, &[title]));
            let counts = ["Top", "Wolfeschlegelstein", "Featherstonehaugh", "Bottom"]
                .map(|word| sheet.matches(word).count());
            assert_eq!(counts, [counts[0]; 4], "{sheet}");
        }
        let whole = sheets.concat();
        assert_eq!(whole.matches("Top").count(), TEAMS);
        assert_eq!(whole.matches("in at most 4 queries").count(), problems, "{whole}");
        lacks(&whole, &["Find a team"]);
    }
}
