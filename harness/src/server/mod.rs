//! A live contest over HTTP. It is the judge, store and pages of `run`, with a queue in front.
//!
//! Each module uses only those that are listed below it.
//!
//! | Module | Holds |
//! |---|---|
//! | `routes` | every address, and its handler |
//! | `middleware` | what is done around every request |
//! | `organizer` | the console's pages |
//! | `pages`, `api` | the handlers for people, and those for programs |
//! | `actions`, `results` | what both kinds of handler change, and what both show |
//! | `visit` | one request: who asks, and when |
//! | `live` | the contest's state, the queue and the reloading of saved files |
//! | `http` | plumbing that knows nothing of that state |

mod actions;
mod api;
mod http;
mod live;
mod middleware;
mod organizer;
mod pages;
mod results;
mod routes;
mod visit;

use std::net::TcpListener;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

pub use live::reloader::ReadAt;
pub use live::snapshot::check_secrets;
pub use live::state::Server;

use self::http::listener;
use self::live::{judging, reload};
use crate::common::error::{Cannot, Result};

/// How long a stop waits for the submissions in hand. The rest are judged after a restart.
const GRACE: Duration = Duration::from_secs(5);

/// Serves until SIGINT or SIGTERM.
pub fn serve(server: Server, jobs: usize, socket: TcpListener) -> Result<()> {
    let server = Arc::new(server);
    let shared = Arc::clone(&server);
    let judges = thread::Builder::new()
        .spawn(move || judging::until_closed(&shared, jobs))
        .cannot("start a thread")?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .max_blocking_threads(16)
        .enable_all()
        .build()
        .cannot("start the server")?;
    let served = runtime.block_on(async {
        tokio::spawn(reload::follow_files(Arc::clone(&server))?);
        listener::run(socket, routes::all(&server), GRACE, || server.close()).await
    });
    let stopping = Instant::now();
    while !judges.is_finished() && stopping.elapsed() < GRACE {
        thread::sleep(Duration::from_millis(20));
    }
    runtime.shutdown_timeout(GRACE);
    tracing::info!("stopped");
    served.cannot("serve")
}
