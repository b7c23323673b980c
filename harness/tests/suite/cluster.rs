//! Three real `nats-server`s, one of which stops.

use std::net::TcpListener;

use serde_json::Value;

use crate::services::*;
use crate::support::*;

fn start_cluster(rooms: &[Room; 3]) -> Vec<Nats> {
    let sockets = [(); 3].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let routes = sockets.map(|socket| format!("nats://{}", socket.local_addr().unwrap()));
    let start = |number: usize| {
        let (own, all) = (&routes[number], routes.join(","));
        let options = format!("-n {number} --cluster_name three --cluster {own} --routes {all}");
        Nats::start(&rooms[number], -1, &options)
    };
    (0..3).map(start).collect()
}

/// The node that leads a stream, once two more hold all of it.
fn leader(nats: &Nats, stream: &str) -> usize {
    eventually("three copies", || {
        let info = nats.ask(&format!("$JS.API.STREAM.INFO.{stream}"));
        let copies = info["cluster"]["replicas"].as_array()?;
        let is_current = |copy: &&Value| copy["current"] == true;
        (copies.iter().filter(is_current).count() == 2).then_some(())?;
        info["cluster"]["leader"].as_str()?.parse().ok()
    })
}

#[test]
#[ignore = "needs nats-server"]
fn a_run_survives_the_loss_of_the_node_that_leads_the_jobs() {
    let room = Room::with(&contest("", "secrets = [1]\n[limits]\ntime = \"60s\""), &[]);
    for number in 1..=3 {
        // Too large to travel in a message.
        let bulk = format!("volatile char bulk[300000] = {{{number}}};\n");
        room.compile(&format!("submissions/{number}.so"), &(bulk + &c_solver("sleep(1)")), "");
    }
    let rooms = [(); 3].map(|()| Room::new());
    let mut nodes = start_cluster(&rooms);
    let worker = nodes[0].worker(&room, "env PATH=/none");
    let [_, doomed] = ["OBJ_guessjudge", "GUESSJUDGE_JOBS"].map(|stream| leader(&nodes[0], stream));
    let arguments = format!("run contest.toml --format json --nats {}", nodes[doomed].url());
    let run = Service::judge(&room, &arguments);
    worker.wait_for("started");
    drop(nodes.remove(doomed));
    let ended = || parent_of_living(run.process.0.id()).is_none().then_some(());
    eventually("the run's end", ended);
    let board = run.process.finish().exits(0).json();
    ["1", "2", "3"].iter().for_each(|id| has_verdict(result_of(&board, id), "ok", &[]));

    let arguments = format!("contest.toml --rejudge --nats {}", nodes[0].url());
    drop(worker);
    let _newcomer = nodes[1].worker(&room, "env PATH=/none");
    room.shell(&format!("timeout 100 guessjudge run {arguments}")).exits(0);
}
