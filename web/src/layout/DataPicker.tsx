/** The data menu, with the buttons that open and close a file. */
import { useState } from "preact/hooks";
import { Dialog } from "../components/Dialog";
import { FileButton } from "../components/FileButton";
import { SelectField } from "../components/fields";
import { Icon, IconButton } from "../components/Icon";
import { sampleIds } from "../generated/constants";
import { type MessageCode, t } from "../i18n/messages";
import { saveProject } from "../share/project";
import { datasetStates, selectDataset } from "../state/datasets";
import { closeFile, openDataFile } from "../state/files";
import { source, state } from "../state/store";
import { hasUnsavedWork } from "../state/unsavedWork";

/** Files that have the same name are numbered. */
function getFileOptions(): [string, string][] {
  const files = Object.values(datasetStates.value).flatMap((open) => open.source.file ?? []);
  return files.map(({ id, name }, index) => {
    const duplicateCount = files.slice(0, index).filter((other) => other.name === name).length;
    return [id, duplicateCount ? `${name} (${duplicateCount + 1})` : name];
  });
}

/** Closing can't be undone, so it needs confirmation if the file has work that exists nowhere else. */
function CloseFileButton({ name }: { name: string }) {
  const [isConfirming, setConfirming] = useState(false);
  const finishWith = (action: () => unknown) => () => {
    setConfirming(false);
    action();
  };
  return (
    <>
      <IconButton
        label={t("page.close_file")}
        path="m6 6 8 8M14 6l-8 8"
        onClick={() => (hasUnsavedWork(state.peek()) ? setConfirming(true) : closeFile())}
      />
      {isConfirming && (
        <Dialog title={t("page.close_file")} onClose={() => setConfirming(false)}>
          <p>{t("page.close_unsaved", { name })}</p>
          <div class="button-row">
            <button type="button" class="primary" onClick={finishWith(() => saveProject(state.peek()))}>
              {t("share.save")}
            </button>
            <button type="button" onClick={finishWith(closeFile)}>
              {t("page.close_anyway")}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function DataPicker() {
  const { sample, file } = source.value;
  const samples = sampleIds.map((id): [string, string] => [id, t(`samples.${id}` as MessageCode)]);
  const options = [...getFileOptions(), ...samples];
  if (!sample && !file) options.unshift(["", "…"]);
  return (
    <div class="data-picker">
      <SelectField
        hideLabel
        label={t("page.data_set")}
        value={file?.id ?? sample ?? ""}
        options={options}
        onChange={selectDataset}
      />
      {file && <CloseFileButton name={file.name} />}
      <FileButton testId="file" onFile={openDataFile}>
        <Icon path="M3 15.5v-11h4.5l2 2H17v9Z" />
        <span>{t("page.open_file")}</span>
      </FileButton>
    </div>
  );
}
