//! A package may be gigabytes, so it travels once to the server and once to each worker, by its digest.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use super::NatsError;
use super::hub::Hub;
use crate::package::{Files, Package};

/// How many packages a worker keeps, each in a temporary file with no name.
const KEPT: usize = 32;

/// Jobs come many at once, and only the first should send their package.
static PUBLISHING: Mutex<()> = Mutex::const_new(());

fn object_name(digest: &str) -> String {
    format!("package-{digest}")
}

/// Puts it on the server, unless it is there.
pub async fn publish(hub: &Hub, package: &Arc<Package>) -> Result<(), NatsError> {
    let _turn = PUBLISHING.lock().await;
    let name = object_name(&package.digest);
    if hub.files.info(&name).await.is_ok_and(|object| !object.deleted) {
        return Ok(());
    }
    let package = Arc::clone(package);
    let bundle = spawn_blocking(move || package.bundle()).await??;
    hub.files.put(name.as_str(), &mut tokio::fs::File::from_std(bundle)).await?;
    Ok(())
}

/// The packages that a worker has, the latest first.
#[derive(Default)]
pub struct Shelf(Mutex<VecDeque<Arc<Package>>>);

impl Shelf {
    pub async fn get(&self, hub: &Hub, digest: &str) -> Result<Arc<Package>, NatsError> {
        let mut shelf = self.0.lock().await;
        if let Some(known) = shelf.iter().find(|package| package.digest == digest) {
            return Ok(Arc::clone(known));
        }
        let mut file = tempfile::tempfile()?;
        hub.download(&object_name(digest), &mut file).await?;
        let package =
            spawn_blocking(|| Package::of(Files::of_zip(file, Path::new("the package"))?))
                .await??;
        if package.digest != digest {
            return Err("its package arrived damaged".into());
        }
        tracing::info!(%digest, "fetched a package");
        shelf.push_front(package.into());
        shelf.truncate(KEPT);
        Ok(Arc::clone(&shelf[0]))
    }
}
