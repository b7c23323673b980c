//! A real Chromium or Firefox, through its driver.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::{Running, eventually};

pub struct Browser {
    session: String,
    /// Only Chromium has `devtools` and a `log`.
    pub is_chromium: bool,
    _driver: Running,
}

impl Browser {
    pub fn start() -> Browser {
        let driver = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
        let mut driver = Running(driver.expect("the tests need chromedriver on the PATH"));
        let mut lines =
            BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines
            .find_map(|line| {
                Some(line.split_once("successfully on port ")?.1.trim_end_matches('.').to_owned())
            })
            .unwrap();
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        flags.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        flags.extend(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        let options = json!({ "acceptInsecureCerts": true, "goog:chromeOptions": { "args": flags }, "goog:loggingPrefs": { "performance": "ALL", "browser": "WARNING" } });
        Browser::connect(driver, &port, options)
    }

    pub fn firefox(downloads: &Path) -> Browser {
        let folder = std::env::var("TEST_GECKODRIVER")
            .expect("TEST_GECKODRIVER names its folder; .ci/test sets it");
        let mut command = Command::new(format!("{folder}/geckodriver"));
        command
            .args(["--port=0", "--websocket-port=0", "--log=info"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut driver = Running(command.spawn().unwrap());
        let mut lines =
            BufReader::new(driver.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines
            .find_map(|line| Some(line.split_once("Listening on 127.0.0.1:")?.1.to_owned()))
            .unwrap();
        // A full pipe would stop it.
        std::thread::spawn(move || lines.count());
        let preferences = json!({
            "network.dns.forceResolve": "127.0.0.1", "network.proxy.type": 0,
            "browser.download.folderList": 2, "browser.download.dir": downloads,
        });
        let firefox = json!({ "binary": "/usr/bin/firefox-esr", "args": ["-headless"], "prefs": preferences });
        Browser::connect(
            driver,
            &port,
            json!({ "acceptInsecureCerts": true, "moz:firefoxOptions": firefox }),
        )
    }

    fn connect(driver: Running, port: &str, options: Value) -> Browser {
        let is_chromium = options.get("goog:chromeOptions").is_some();
        let mut browser = Browser {
            session: format!("http://127.0.0.1:{port}/session"),
            is_chromium,
            _driver: driver,
        };
        let started = browser.post("", json!({ "capabilities": { "alwaysMatch": options } }));
        browser.session += &format!("/{}", started["sessionId"].as_str().unwrap());
        browser
    }

    pub fn open(&self, url: &str) {
        self.post("/url", json!({ "url": url }));
    }

    pub fn back(&self) {
        self.post("/back", json!({}));
    }

    pub fn reload(&self) {
        self.post("/refresh", json!({}));
    }

    /// With the mouse, twice at one place, `pause` milliseconds apart.
    pub fn click_twice(&self, selector: &str, pause: u32) {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        let steps = json!([
            { "type": "pointerMove", "origin": found, "x": 0, "y": 0 }, down, up,
            { "type": "pause", "duration": pause }, down, up,
        ]);
        self.post(
            "/actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": steps }] }),
        );
    }

    /// `rate` is of uploads, in bytes a second; `None` is offline.
    pub fn limit_network(&self, rate: Option<i32>) {
        let conditions = json!({
            "offline": rate.is_none(), "latency": 0, "downloadThroughput": -1, "uploadThroughput": rate.unwrap_or(-1),
        });
        self.devtools("Network.enable", json!({}));
        self.devtools("Network.emulateNetworkConditions", conditions);
    }

    pub fn download_to(&self, folder: &Path) {
        self.devtools(
            "Browser.setDownloadBehavior",
            json!({ "behavior": "allow", "downloadPath": folder }),
        );
    }

    /// Checks that a phone and a projector need no sideways scrolling. With TEST_SCREENSHOTS set to a
    /// folder, both are saved there.
    #[track_caller]
    pub fn look_at(&self, screen: &str) {
        for width in [360, 1920] {
            self.look_at_width(screen, width);
        }
    }

    #[track_caller]
    pub fn look_at_width(&self, screen: &str, width: u32) {
        self.resize(width);
        if let Ok(folder) = std::env::var("TEST_SCREENSHOTS") {
            let request =
                ureq::get(format!("{}/screenshot", self.session)).config().proxy(None).build();
            let image: Value = request.call().unwrap().body_mut().read_json().unwrap();
            let image = BASE64_STANDARD.decode(image["value"].as_str().unwrap()).unwrap();
            let browser = if self.is_chromium { "" } else { "firefox-" };
            std::fs::write(format!("{folder}/{browser}{screen}-{width}.png"), image).unwrap();
        }
        let fits = self.evaluate("document.documentElement.scrollWidth <= innerWidth");
        assert_eq!(fits, true, "{screen} at {width}");
    }

    /// Firefox keeps a window wider than a phone.
    pub fn resize(&self, width: u32) {
        if self.is_chromium {
            let metrics =
                json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
            self.devtools("Emulation.setDeviceMetricsOverride", metrics);
        } else {
            self.post("/window/rect", json!({ "width": width, "height": 900 }));
        }
    }

    /// The page as a PDF, on A4.
    pub fn print(&self) -> Vec<u8> {
        let paper = json!({ "paperWidth": 8.27, "paperHeight": 11.69, "preferCSSPageSize": true });
        let printed = self.devtools("Page.printToPDF", paper);
        BASE64_STANDARD.decode(printed["data"].as_str().unwrap()).unwrap()
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    pub fn text(&self) -> String {
        // Between two pages there is no body, and Firefox then gives no value.
        self.evaluate("document.body?.innerText").as_str().unwrap_or_default().into()
    }

    pub fn wait_for(&self, phrase: &str) {
        eventually(phrase, || self.text().contains(phrase).then_some(()));
    }

    pub fn click(&self, selector: &str) {
        // The driver does not scroll to what a fixed bar covers, as a person would. The status line
        // may appear at any moment, so the foot of the window is no place to click.
        let scroll = "const target = document.querySelector(arguments[0]); \
            target.scrollIntoView({ block: 'nearest' }); \
            if (target.getBoundingClientRect().top > innerHeight - 120) target.scrollIntoView({ block: 'center' })";
        let element = self.element(selector);
        self.post("/execute/sync", json!({ "script": scroll, "args": [selector] }));
        self.post(&format!("{element}/click"), json!({}));
    }

    pub fn type_into(&self, selector: &str, text: &str) {
        self.post(&format!("{}/value", self.element(selector)), json!({ "text": text }));
    }

    /// Opens another tab, and returns its handle.
    pub fn new_tab(&self, url: &str) -> Value {
        let handle = self.post("/window/new", json!({ "type": "window" }))["handle"].take();
        self.switch_to(&handle);
        self.open(url);
        handle
    }

    pub fn switch_to(&self, tab: &Value) -> &Browser {
        self.post("/window", json!({ "handle": tab }));
        self
    }

    pub fn sign_in(&self, token: &str) {
        self.type_into("[name=token]", token);
        self.click("#sign-in button");
        self.wait_for("Sign out");
    }

    pub fn wait_until(&self, condition: &str) {
        eventually(condition, || (self.evaluate(condition) == true).then_some(()));
    }

    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    /// Whether the page needs no sideways scrolling at this width.
    pub fn fits(&self, width: u32) -> bool {
        self.resize(width);
        self.evaluate("[document.documentElement, ...document.querySelectorAll('.scroll')].every(box => box.scrollWidth <= box.clientWidth)") == true
    }

    /// Every address that pages have asked for, but inline data, since the last call.
    pub fn requests(&self) -> Vec<String> {
        let events = self
            .log("performance")
            .into_iter()
            .map(|text| serde_json::from_str::<Value>(&text).unwrap());
        let sent = events.filter(|event| event["message"]["method"] == "Network.requestWillBeSent");
        let urls = sent
            .map(|event| event["message"]["params"]["request"]["url"].as_str().unwrap().to_owned());
        urls.filter(|url| !url.starts_with("data:") && !url.starts_with("chrome")).collect()
    }

    /// `browser` is the console, where script errors and policy violations go.
    pub fn log(&self, kind: &str) -> Vec<String> {
        let entries = self.post("/se/log", json!({ "type": kind }));
        entries
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["message"].as_str().unwrap().into())
            .collect()
    }

    fn element(&self, selector: &str) -> String {
        let found = self.post("/element", json!({ "using": "css selector", "value": selector }));
        format!(
            "/element/{}",
            found.as_object().unwrap().values().next().unwrap().as_str().unwrap()
        )
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let request = ureq::post(format!("{}{path}", self.session))
            .config()
            .http_status_as_error(false)
            .proxy(None)
            .build();
        let mut response = request.send_json(body).unwrap();
        let mut answer: Value = response.body_mut().read_json().unwrap();
        assert!(response.status().is_success(), "{path}: {}", answer["value"]["message"]);
        answer["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = ureq::delete(&self.session).config().proxy(None).build().call();
    }
}
