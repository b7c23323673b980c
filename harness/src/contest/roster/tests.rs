use super::*;

fn parse(bytes: &[u8]) -> Result<(Roster, Vec<RowMistake>), Vec<RowMistake>> {
    Roster::parse(bytes, &Layout::default())
}

#[test]
fn rosters_as_spreadsheets_save_them_read_like_the_clean_file() {
    for saved in [
        "id,name\n007,\"Doe, A\"\nb,\n",
        "\u{feff}id,name\r\n007,\"Doe, A\"\r\nb,\r\n",
        "ID;Name\n007;Doe, A\n;\n\nb;\n",
        "Course,Algo\nID,CS101\n\nid,name,note\n007,\"Doe, A\",\"two,\nlines\"\nid,name\nb,,5\" tall\n",
        "id,name\n007,\"Doe,\nA\"\nb\n",
        "id,name,note,height\n007,\"Doe, A\",\"said \"\"hi\"\",\n\nleft\" ,5\" tall\nb\n",
        "```csv\nid,name\n007,\"Doe, A\"\nb,\n```\n",
        "id,name,grade\n007,\"Doe, A\",1\nb,,2\nTotal,,\nAverage:,2 students,1.5\n,Sum,3\n",
        "sep=;\rid;name\r007;Doe, A\rb",
        "Class list, autumn\n\nMail\t NAME \tId\nx\tDoe, A\t 007 \n\t\t\ny\t\tb\n",
    ] {
        let (roster, doubts) = parse(saved.as_bytes()).unwrap();
        assert_eq!(doubts, []);
        let teams: Vec<_> =
            roster.teams.iter().map(|team| (team.id.spelling(), team.name.as_str())).collect();
        assert_eq!(teams, [("007", "Doe, A"), ("b", "b")], "{saved:?}");
    }
}

#[test]
fn a_team_may_be_called_as_a_total_is() {
    for saved in ["id\nhalves\nmean\n", "id,name\n1,A\ntotal,Total Recall\n", "id\n1\njury\n"] {
        assert_eq!(parse(saved.as_bytes()).unwrap().0.teams.len(), 2, "{saved}");
    }
}

#[test]
fn a_faulty_roster_names_the_row_and_the_cure() {
    for (saved, row, words) in [
        (&b"id,name\na,A\nb,Zo\xeb\n"[..], 3, "CSV UTF-8"),
        (b"student,name\na,A\n", 1, "headed `id`"),
        (b"id\r\nAda\r\n\r\n\r\nADA \r\n", 5, "`ADA` repeats `Ada` of row 2"),
        (b"id,name,note\na,A,\"oops\nb,B,x\n", 2, "close its"),
        (b"id,name\n,Nobody\n", 2, "has no id"),
        (b"id,name\na,Doe, A\n", 2, "quotes"),
        (b"id,name\na,\"Doe\nb,B\n", 2, "close its"),
        (b"id,name\na,\"Ann\nb,Bob\nc,Cy\nd,\"Di\ne,Ed\n", 2, "close its"),
        (b"id,name\na,\"Ann\nb,\"Bob\"\nc,\"Cy\n", 2, "close its"),
        (b"id,name,\"note\na,A,x\n", 1, "close its"),
        (b"id\n4e11\n4.01123E+11\n", 3, "as text"),
        (b"id;name\n4,01123E+11;A\n", 2, "as text"),
        (b"id\n4e+11\n", 2, "as text"),
    ] {
        let (at, mistake) = parse(saved).unwrap_err().remove(0);
        assert!(at == row && mistake.contains(words), "row {at}: {mistake}");
    }
}

#[test]
fn twenty_thousand_teams_are_the_limit() {
    let roster =
        |teams| (0..teams).fold("id\n".to_owned(), |text, id: usize| text + &format!("{id}\n"));
    assert_eq!(parse(roster(MAX_TEAMS).as_bytes()).unwrap().0.teams.len(), MAX_TEAMS);
    assert!(parse(roster(MAX_TEAMS + 1).as_bytes()).unwrap_err()[0].1.contains("20000"));
}
