/** "RACCOON_STAT_SPEED" gives "speed". */
export function lastWord(enumName: string): string {
  return enumName.slice(enumName.lastIndexOf("_") + 1).toLowerCase();
}

/** "cover_grace" gives "cover grace". */
export function spaced(identifier: string): string {
  return identifier.replaceAll("_", " ");
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

export function shortened(text: string, maxLetters: number): string {
  const letters = [...text];
  return letters.length > maxLetters ? `${letters.slice(0, maxLetters - 1).join("")}…` : text;
}

export function counted(count: number, thing: string, things = `${thing}s`): string {
  return `${count} ${count === 1 ? thing : things}`;
}

/** "2:05" */
export function minutes(seconds: number): string {
  const whole = Math.max(0, Math.ceil(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** "−2.5 m" */
export function metres(value: number): string {
  const digits = Math.abs(value).toFixed(1);
  return `${value < 0 && digits !== "0.0" ? "−" : ""}${digits} m`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** "+15%" */
export function signedPercent(points: number): string {
  return `${points < 0 ? "−" : "+"}${Math.abs(points)}%`;
}
