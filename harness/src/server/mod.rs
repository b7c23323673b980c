//! A live contest over HTTP. It is the judge, store and pages of `run`, with a queue in front.
//!
//! A [`Server`] holds the current `snapshot` of the contest file, which `reload` replaces, and the
//! `submissions` that `judging` works through. Each request is a `visit` to `api`, `pages` or `organizer`.

mod api;
mod auth;
mod body;
mod cookies;
mod fair_queue;
mod form;
mod http_error;
mod intake;
mod judging;
mod listener;
mod messages;
mod organizer;
mod pages;
mod reload;
mod rendered;
mod results;
mod routes;
mod snapshot;
mod state;
mod statement;
mod submissions;
mod throttle;
mod visit;

use std::net::TcpListener;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

pub use reload::ReadAt;
pub use snapshot::check_secrets;
pub use state::Server;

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
        listener::run(socket, routes::all(&server), || server.close()).await
    });
    let stopping = Instant::now();
    while !judges.is_finished() && stopping.elapsed() < GRACE {
        thread::sleep(Duration::from_millis(20));
    }
    runtime.shutdown_timeout(GRACE);
    tracing::info!("stopped");
    served.cannot("serve")
}
