// Recording, and audio as the gateway takes it. Browsers record WebM or MP4, so it goes as WAV.

export const RATE = 16000;

export async function decode(bytes) {
  const audio = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(bytes);
  return audio.getChannelData(0);
}

// Starts recording, and returns the function that stops it and gives the samples.
export async function record() {
  if (!navigator.mediaDevices) throw new Error("The microphone needs localhost or HTTPS.");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } });
  const recorder = new MediaRecorder(stream);
  const recorded = new Promise((resolve) => (recorder.ondataavailable = resolve));
  recorder.start();
  return async () => {
    recorder.stop();
    const { data } = await recorded;
    for (const track of stream.getTracks()) track.stop();
    if (!data.size) throw new Error("Nothing was recorded.");
    return decode(await data.arrayBuffer());
  };
}

export function wav(samples) {
  const pcm = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * 32767);
  const long = (...numbers) => Uint32Array.from(numbers);
  const short = (...numbers) => Uint16Array.from(numbers);
  const format = [long(16), short(1, 1), long(RATE, 2 * RATE), short(2, 16)];
  const parts = ["RIFF", long(36 + pcm.byteLength), "WAVEfmt ", ...format, "data"];
  return new Blob([...parts, long(pcm.byteLength), pcm], { type: "audio/wav" });
}
