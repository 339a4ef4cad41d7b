/** The new case for image data: the pad, the classifier's input, and the nearest images. */
import { useId, useState } from "preact/hooks";
import { ClassTag } from "../components/ClassTag";
import { IconButton } from "../components/Icon";
import { formatMessage, getRowName, t } from "../i18n/messages";
import { formatNumber } from "../i18n/numbers";
import { runOperation } from "../rpc/scheduler";
import { createExperimentQuery, effectiveSettings, overviewQuery, predictionQuery } from "../state/results";
import { caseValues, isHidden, source, updateState } from "../state/store";
import { enqueueTransition } from "../state/transitions";
import { clearDrawing, DrawingPad } from "./DrawingPad";
import { imageShape } from "./imageShape";
import { PixelImage } from "./PixelImage";
import { Thumbnail } from "./Thumbnail";

const MAX_NEIGHBORS = 5;

export const caseImageQuery = createExperimentQuery(
  "images.get_case_image",
  () => (imageShape.value ? { case: caseValues.value } : null),
  { continuous: true },
);

function takeTestImage(): Promise<void> {
  return enqueueTransition(async (current) => {
    const reply = await runOperation("images.select_test_image", {
      config: current,
      position: Math.random(),
    });
    return { error: reply.error, result: reply.result && { ...current, case: reply.result } };
  });
}

function ShiftButtons() {
  const { shift: text = "0", ...unshifted } = caseValues.value;
  const shift = Number(text) || 0;
  const renderButton = (direction: "left" | "right", next: number, path: string) => (
    <IconButton
      label={t(`images.shift_${direction}`)}
      path={path}
      disabled={Math.abs(next) >= (imageShape.value?.width ?? 0)}
      onClick={() => updateState({ case: next ? { ...unshifted, shift: String(next) } : unshifted })}
    />
  );
  return (
    <div class="shift-buttons">
      {renderButton("left", shift - 1, "m12 5-5 5 5 5")}
      <span class="small-print" aria-hidden="true">
        {t("images.shift")}
      </span>
      {renderButton("right", shift + 1, "m8 5 5 5-5 5")}
    </div>
  );
}

function NearestImages() {
  const neighbors = predictionQuery.result.value?.neighbors.slice(0, MAX_NEIGHBORS) ?? [];
  return (
    <figure class="nearest-images">
      <figcaption>{t("images.nearest")}</figcaption>
      <ol data-testid="nearest-images">
        {neighbors.map((neighbor) => (
          <li key={neighbor.row} title={getRowName(neighbor)}>
            <Thumbnail row={neighbor.row} />
            {neighbor.target === null ? <ClassTag label={neighbor.label} /> : formatNumber(neighbor.target)}
          </li>
        ))}
      </ol>
    </figure>
  );
}

function AddImageForm() {
  const id = useId();
  const [label, setLabel] = useState("");
  const k = effectiveSettings.value?.k ?? 1;
  const classes = overviewQuery.result.value?.classes ?? [];
  const addedCount = source.value.edits?.filter(({ action }) => action === "add").length ?? 0;
  function onSubmit(event: Event): void {
    event.preventDefault();
    void enqueueTransition((state) => runOperation("images.add_case_image", { state, label }));
  }
  return (
    <details class="add-image">
      <summary>{t("images.teach")}</summary>
      <form onSubmit={onSubmit}>
        <div class="field">
          <label for={id}>{t(classes.length ? "images.add_as" : "images.add_as_number")}</label>
          <input
            id={id}
            list={`${id}-classes`}
            maxLength={100}
            autocomplete="off"
            value={label}
            onInput={(event) => setLabel(event.currentTarget.value)}
          />
          <datalist id={`${id}-classes`}>
            {classes.map((each) => (
              <option key={each.label} value={each.label} />
            ))}
          </datalist>
        </div>
        <button type="submit" disabled={!label.trim()}>
          {t("images.add")}
        </button>
      </form>
      <p class="small-print" aria-live="polite">
        {addedCount > 0 && `${t("images.added", { count: addedCount })} `}
        {classes.length > 0 && t("images.add_hint", { k, count: Math.floor(k / 2) + 1 })}
      </p>
    </details>
  );
}

export function DrawingCard() {
  const { pixels, origin } = caseImageQuery.result.value ?? {};
  const example = predictionQuery.result.value?.example;
  const shiftCount = Math.abs(Number(caseValues.value.shift));
  return (
    <section class="card drawing-card" aria-labelledby="case-title">
      <div class="heading-row">
        <h2 id="case-title">{t("images.title")}</h2>
        <button type="button" class="link" onClick={takeTestImage}>
          {t("images.take_test_image")}
        </button>
      </div>
      <DrawingPad pixels={pixels} />
      <div class="drawing-tools">
        <button type="button" class="small" onClick={clearDrawing}>
          {t("images.clear")}
        </button>
        <ShiftButtons />
      </div>
      <figure class="classifier-input">
        <figcaption>{t("images.classifier_input")}</figcaption>
        <PixelImage pixels={pixels} label={t("images.classifier_input")} />
      </figure>
      <NearestImages />
      <p class="small-print drawing-status" aria-live="polite">
        {example && formatMessage({ code: "images.from_row", values: { ...example } })}
        {origin && formatMessage(origin)} {shiftCount > 0 && t("images.shifted", { count: shiftCount })}
      </p>
      {!isHidden("edit") && <AddImageForm />}
    </section>
  );
}
