import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n/messages";
import { Icon } from "./Icon";

export function CloseButton({ onClick }: { onClick(): void }) {
  return (
    <button type="button" class="quiet square" aria-label={t("page.close")} onClick={onClick}>
      <Icon path="m5 5 10 10M15 5 5 15" />
    </button>
  );
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={props.onClose}>
      <div class="heading-row">
        <h2 id={id}>{props.title}</h2>
        <CloseButton onClick={() => dialog.current?.close()} />
      </div>
      {props.children}
    </dialog>
  );
}
