//! Accepts connections, drops those that stall, and stops gracefully.

use std::io;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::TcpListener;
use tokio_io_timeout::TimeoutWriter;

use crate::common::shutdown;

/// How long a client may keep the server waiting.
pub const PATIENCE: Duration = Duration::from_secs(15);

/// After a signal to stop, open requests have `grace` to finish.
pub async fn run(
    socket: std::net::TcpListener,
    routes: Router,
    grace: Duration,
    on_stop: impl FnOnce(),
) -> io::Result<()> {
    // Each open board is a descriptor, and the usual soft limit is about a thousand.
    let most = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
    rustix::net::listen(&socket, 4096)?;
    socket.set_nonblocking(true)?;
    let socket = TcpListener::from_std(socket)?;
    let mut stop = std::pin::pin!(shutdown::requested()?);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(64 << 10);
    let connections = GracefulShutdown::new();
    tracing::info!("listening on http://{}", socket.local_addr()?);
    loop {
        let accepted = tokio::select! {
            accepted = socket.accept() => accepted,
            () = &mut stop => break,
        };
        match accepted {
            Ok((stream, _)) => {
                let _ = stream.set_nodelay(true);
                let mut stream = TimeoutWriter::new(stream);
                stream.set_timeout(Some(PATIENCE));
                let connection = http.serve_connection(
                    TokioIo::new(Box::pin(stream)),
                    TowerToHyperService::new(routes.clone()),
                );
                tokio::spawn(connections.watch(connection));
            }
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
        }
    }
    tracing::info!("stopping");
    drop(socket);
    on_stop();
    let _ = tokio::time::timeout(grace, connections.shutdown()).await;
    Ok(())
}
