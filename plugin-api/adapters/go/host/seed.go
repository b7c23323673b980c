package host

// A package's variables are set before any game exists, so the seed cannot come from gj_game.
// The judge writes this file anew with its own constant.
const playerSeed = 360
