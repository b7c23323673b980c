//! The judge, driven as its users drive it: through the binary, with real compilers and players.

mod browser;
mod builds;
mod cluster;
mod contest_file;
mod credentials;
mod feedback;
mod folder;
mod games;
mod grades;
mod headers;
mod install;
mod leaderboard;
mod libraries;
mod live;
mod pages;
mod players;
mod proxies;
mod reliability;
mod remote;
mod repair;
mod services;
mod sources;
mod store;
mod support;
mod upgrade;
mod uploads;
