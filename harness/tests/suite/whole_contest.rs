//! One contest from lobby to export, in pages that are never reloaded.

use std::net::{TcpListener, TcpStream};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::browser::Browser;
use crate::live::live_contest;
use crate::services::*;
use crate::support::*;

/// Returns its address too.
fn nginx(room: &Room, server: &Server) -> (Service, String) {
    let manual = std::fs::read_to_string(project("docs/hosting.md")).unwrap();
    let block = manual.split_once("```nginx\n").unwrap().1.split_once("```").unwrap().0;
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let home = room.path("").display().to_string();
    let block = block
        .replace("443", &address.to_string())
        .replace("/etc/ssl/", &home)
        .replace("http://127.0.0.1:8360", &server.url);
    let folders = ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"]
        .map(|kind| format!("{kind}_temp_path {home}{kind};"))
        .concat();
    room.write("nginx.conf", format!("user root; daemon off; master_process off; pid {home}nginx.pid; events {{}} http {{ access_log off; {folders} {block} }}"));
    room.shell("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=judge.example -keyout judge.key -out judge.pem").exits(0);
    let folder = std::env::var("TEST_NGINX")
        .expect("TEST_NGINX names the folder of nginx; .ci/test sets it");
    let nginx = Service::start(
        room,
        room.command(&format!("{folder}/nginx -e stderr -c {home}nginx.conf")),
    );
    eventually("nginx", || {
        lacks(&nginx.log(), &["[emerg]"]);
        TcpStream::connect(address).ok()
    });
    (nginx, format!("https://{address}"))
}

/// Its mark would not survive a reload.
fn keep_open(browser: &Browser, url: String) -> Value {
    let tab = browser.new_tab(&url);
    browser.evaluate("window.isFirstLoad = true");
    tab
}

#[test]
#[ignore = "needs Chromium and nginx"]
fn a_whole_contest_is_played_in_chromium_behind_the_manuals_proxy() {
    let start = |room: &Room| {
        let browser = Browser::start();
        browser.download_to(&room.path("downloads"));
        browser
    };
    play_a_whole_contest(start, true);
}

#[test]
#[ignore = "needs Firefox"]
fn a_whole_contest_is_played_in_firefox() {
    play_a_whole_contest(|room| Browser::firefox(&room.path("downloads")), false);
}

fn play_a_whole_contest(start_browser: impl Fn(&Room) -> Browser, has_proxy: bool) {
    let in_minutes = |minutes| Timestamp::now() + SignedDuration::from_mins(minutes);
    let room = Room::new();
    let save = |tier: u32, [start, freeze, end, reveal]: [Timestamp; 4]| {
        let live = format!(
            "statement = \"guess.md\"\n[live]\nstart = {start}\nfreeze = {freeze}\nend = {end}\nreveal = {reveal}"
        );
        room.write(
            "contest.toml",
            live_contest(&live).replace("points = 40", &format!("points = {tier}")),
        );
    };
    let row = |cell: &str| format!("|{}\n", format!("{cell}|").repeat(14));
    room.write(
        "guess.md",
        format!(
            "Find it in $\\lceil \\log_2 n \\rceil$ guesses.\n\n![a bar](bar.svg)\n\n{}{}{}",
            row("Column"),
            row("-"),
            row("1234567")
        ),
    );
    room.write("bar.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='900' height='30'><rect width='900' height='30' fill='teal'/></svg>");
    room.write("best.c", format!("{}\n/* {} */", example("solver.c"), "padding ".repeat(50_000)));
    save(4, [30, 60, 90, 600].map(in_minutes));
    let (tokens, server) = (enrol(&room, &["owls", "foxes", "moles"]), Server::start(&room, ""));
    let proxy = has_proxy.then(|| nginx(&room, &server));
    let url = proxy.as_ref().map_or(&server.url, |(_, url)| url).clone();
    let (owls, organizer) = (start_browser(&room), start_browser(&room));
    owls.open(&format!("{url}/sign-in"));
    owls.look_at("sign-in");
    owls.sign_in(&tokens["owls"]);
    organizer.open(&format!("{url}/organizer"));
    organizer.sign_in(&organizers_token(&room));
    let [board, problems, uploads, questions] = ["", "problems", "submissions", "questions"]
        .map(|page| keep_open(&owls, format!("{url}/{page}")));
    let [console, answers, all, ceremony] =
        ["organizer", "questions", "organizer/submissions", "organizer/ceremony"]
            .map(|page| keep_open(&organizer, format!("{url}/{page}")));
    owls.switch_to(&board).wait_for("Starts in 00:2");
    owls.look_at("lobby");

    let start = Timestamp::now() + SignedDuration::from_secs(3);
    save(4, [start, in_minutes(60), in_minutes(90), in_minutes(600)]);
    owls.wait_for("moles");
    owls.switch_to(&problems).wait_until(
        "document.querySelector('math') !== null && document.images[0].naturalWidth === 900",
    );
    owls.look_at("problem");

    owls.new_tab(&format!("{url}/submissions"));
    owls.type_into("[name=file]", room.path("best.c").to_str().unwrap());
    owls.click(".upload button");
    owls.wait_for("64 of 64");
    owls.look_at("feedback");
    owls.switch_to(&uploads).wait_for("best.c");
    owls.look_at("submissions");

    owls.switch_to(&questions).type_into("#ask textarea", "Is the second tier <b>4</b> points?");
    owls.click("#ask button");
    organizer.switch_to(&answers).wait_for("<b>4</b>");
    organizer.type_into("details textarea", "A slip: it is 40.");
    organizer.click("[name=public]");
    organizer.look_at("answering");
    organizer.click("details button");
    owls.wait_for("A slip: it is 40.");
    organizer.type_into("#announce textarea", "The second tier is mended.");
    organizer.click("#announce button");
    save(40, [start, in_minutes(60), in_minutes(90), in_minutes(600)]);
    owls.switch_to(&board).wait_for("The second tier is mended.");
    owls.wait_for("✓ 40");
    owls.switch_to(&questions).look_at("questions");

    let copied = server.judged(&tokens["foxes"], "copied.c", &example("solver.c"));
    server.judged(&tokens["foxes"], "own.c", &c_solver(""));
    let order = |rows: &str| {
        format!(
            "[...document.querySelectorAll('tbody tr')].map(row => row.dataset.key + ' ' + row.cells[2].innerText).join() === '{rows}'"
        )
    };
    owls.switch_to(&board).wait_until(&order("owls 100,foxes 100,moles 0"));
    organizer.new_tab(&format!("{url}/submissions/{copied}"));
    organizer.click("#void button");
    organizer.wait_for("is void");
    organizer.look_at("submission");
    owls.wait_until(&order("owls 100,foxes 60,moles 0"));

    let freeze = Timestamp::now();
    save(40, [start, freeze, in_minutes(10), in_minutes(600)]);
    owls.wait_for("Board frozen. Ends in 00:09");
    server.judged(&tokens["moles"], "late.c", &example("solver.c"));
    server.judged(&tokens["foxes"], "wrong.c", &c_solver("guess++"));
    owls.wait_until("document.querySelectorAll('.left-out').length === 2");
    owls.wait_until(&order("owls 100,foxes 60,moles 0"));
    owls.look_at("frozen");

    save(40, [start, freeze, in_minutes(70), in_minutes(600)]);
    owls.switch_to(&uploads).wait_for("Ends in 01:09");
    save(40, [start, freeze, Timestamp::now() + SignedDuration::from_secs(3), in_minutes(600)]);
    owls.wait_until("document.querySelector('.upload') === null");
    owls.switch_to(&board).wait_for("The contest has ended");

    organizer.switch_to(&all).wait_for("wrong.c");
    organizer.look_at("all-submissions");
    organizer.switch_to(&ceremony).wait_for("2 to go");
    organizer.type_into("body", "  ");
    organizer.wait_until(&order("owls 100,moles 100,foxes 60"));
    organizer.look_at("ceremony");
    organizer.type_into("body", "   ");
    organizer.wait_for("The final standings");
    assert_eq!(team(&server.standings(), "moles")["points"], 0);

    organizer.switch_to(&console).wait_for("All is judged");
    organizer.look_at("console");
    organizer.click("#export");
    let export = eventually("the export", || {
        std::fs::File::open(room.path("downloads/export.zip"))
            .ok()
            .and_then(|file| zip::ZipArchive::new(file).ok())
    });
    let grades = std::io::read_to_string({ export }.by_name("gradebook.csv").unwrap()).unwrap();
    contains(&grades, &["owls,100", "foxes,60", "moles,100"]);

    save(40, [start, freeze, Timestamp::now(), Timestamp::now()]);
    owls.wait_until(&order("owls 100,moles 100,foxes 60"));
    for (browser, tabs) in [
        (&owls, [board, problems, uploads, questions]),
        (&organizer, [console, answers, all, ceremony]),
    ] {
        assert!(
            tabs.iter().all(|tab| browser.switch_to(tab).evaluate("window.isFirstLoad") == true)
        );
        if !browser.is_chromium {
            continue;
        }
        assert!(browser.requests().iter().all(|address| address.starts_with(&url)));
        let console = browser.log("browser");
        assert!(console.iter().all(|line| line.contains("Failed to load resource")), "{console:?}");
    }
    organizer.open(&format!("{url}/organizer/teams"));
    organizer.look_at("teams");
    organizer.evaluate("window.confirm = () => true");
    organizer.type_into("[name=address]", "https://judge.example");
    organizer.click("#renew-all button");
    organizer.wait_for("Sign in at https://judge.example");
    organizer.look_at("slips");
}
