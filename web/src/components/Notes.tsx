import type { Message } from "../generated/types";
import { formatMessage } from "../i18n/messages";

export function Notes({ notes }: { notes: Message[] | undefined }) {
  if (!notes?.length) return null;
  return (
    <ul class="notes">
      {notes.map((note) => (
        <li key={JSON.stringify(note)} data-code={note.code}>
          {formatMessage(note)}
        </li>
      ))}
    </ul>
  );
}
