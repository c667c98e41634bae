// Every sound, made from a few sliding tones and bursts of noise.

import { signButton } from "./dom.js";
import { stored } from "./site.js";

/**
 * A wave, its pitch at the start and at the end, its length, its loudness, and when it begins.
 * @typedef {[OscillatorType | "noise", number, number, number, number, number?]} Voice
 */

/**
 * @param {OscillatorType} wave
 * @param {number} gap
 * @param {number[]} pitches
 * @returns {Voice[]}
 */
const tune = (wave, gap, ...pitches) =>
  pitches.map((pitch, index) => [wave, pitch, pitch, gap * 2.2, 0.22, index * gap]);

/** @satisfies {Record<string, Voice[]>} */
const SOUNDS = {
  swing: [["noise", 700, 2600, 0.13, 0.35]],
  hit: [
    ["noise", 1800, 300, 0.12, 0.7],
    ["triangle", 190, 55, 0.16, 0.7],
  ],
  block: [
    ["square", 1320, 1250, 0.14, 0.1],
    ["triangle", 1990, 1900, 0.24, 0.18],
  ],
  fireball: [
    ["noise", 300, 1300, 0.36, 0.6],
    ["sawtooth", 110, 260, 0.3, 0.1],
  ],
  bolt: [
    ["noise", 5000, 500, 0.32, 0.6],
    ["sawtooth", 1500, 70, 0.24, 0.16],
  ],
  boom: [
    ["noise", 600, 60, 0.5, 0.9],
    ["sine", 110, 35, 0.45, 0.7],
  ],
  shot: [["triangle", 260, 80, 0.08, 0.22]],
  fall: [["triangle", 330, 60, 0.5, 0.4]],
  growl: [["sawtooth", 70, 48, 0.3, 0.22]],
  power: [["sawtooth", 130, 520, 0.4, 0.12]],
  heal: tune("sine", 0.07, 523, 659, 784, 1047),
  coin: tune("triangle", 0.07, 1175, 1568),
  loss: tune("triangle", 0.09, 392, 294),
  turn: tune("sine", 0.09, 659, 880),
  call: tune("triangle", 0.12, 392, 523, 659),
  victory: tune("triangle", 0.12, 392, 523, 659, 784, 659, 1047),
  defeat: tune("triangle", 0.2, 392, 349, 311, 262),
};
/** @typedef {keyof typeof SOUNDS} Sound */

/** A siege can call for the same sound many times in a tick. */
const SHORTEST_GAP = 0.08;
const isOn = stored("localStorage", "sound", true);
/** @type {Map<Sound, number>} */
const lastPlayed = new Map();
/** @type {{ audio: AudioContext, noise: AudioBuffer } | undefined} */
let device;

/** Safari starts audio only within a tap or a key press, and stops it again for a call or sleep. */
function wake() {
  if (!isOn.get()) return;
  if (!device) {
    const audio = new AudioContext();
    const noise = audio.createBuffer(1, audio.sampleRate, audio.sampleRate);
    noise.copyToChannel(
      Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
      0,
    );
    device = { audio, noise };
  }
  if (device.audio.state !== "running") device.audio.resume().catch(() => {});
}
for (const type of ["pointerup", "click", "keyup"]) addEventListener(type, wake);
if (navigator.userActivation?.hasBeenActive) wake();

/**
 * @param {Sound} sound
 * @param {number} delay In seconds.
 */
export function play(sound, delay = 0) {
  if (device?.audio.state !== "running" || !isOn.get()) return;
  const { audio, noise } = device;
  const now = audio.currentTime + delay;
  if (Math.abs(now - (lastPlayed.get(sound) ?? -1)) < SHORTEST_GAP) return;
  lastPlayed.set(sound, now);
  for (const [wave, from, to, length, loudness, offset = 0] of SOUNDS[sound]) {
    const [start, end] = [now + offset, now + offset + length];
    const source =
      wave === "noise"
        ? new AudioBufferSourceNode(audio, { buffer: noise })
        : new OscillatorNode(audio, { type: wave });
    const pitched =
      source instanceof OscillatorNode
        ? source
        : source.connect(new BiquadFilterNode(audio, { type: "bandpass" }));
    const { frequency } = /** @type {OscillatorNode | BiquadFilterNode} */ (pitched);
    frequency.setValueAtTime(from, start).exponentialRampToValueAtTime(to, end);
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(loudness / 2, start).exponentialRampToValueAtTime(0.002, end);
    pitched.connect(volume).connect(audio.destination);
    source.start(start);
    source.stop(end);
  }
}

export function soundButton() {
  const on = isOn.get();
  const props = { "aria-pressed": on, onclick: () => isOn.set(!on) };
  return signButton(on ? "sound" : "silent", "Sound", props);
}
