// The sound that says that it is the player's turn, if he has asked for one.

import { recall } from "../memory.js";

const NOTES_HZ = [660, 880];
const NOTE_SECONDS = 0.14;

/** @type {AudioContext | undefined} */
let audio;

function speaker() {
  if (!recall("sound")) return;
  audio ??= new AudioContext();
  audio.resume();
  return audio;
}

export function chime() {
  // eslint-disable-next-line compat/compat -- where it is missing, the sound is simply tried
  const context = navigator.userActivation?.hasBeenActive === false ? undefined : speaker();
  if (!context) return;
  NOTES_HZ.forEach((frequency, index) => {
    const start = context.currentTime + index * NOTE_SECONDS;
    const note = new OscillatorNode(context, { frequency });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 0.3);
    note.connect(volume).connect(context.destination);
    note.start(start);
    note.stop(start + 0.3);
  });
}

// Safari lets a page make sounds only if it begins within a tap.
document.addEventListener("click", speaker);
