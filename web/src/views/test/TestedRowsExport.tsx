import { runTask } from "../../rpc/task";
import { ExportButtons } from "../predict/ExportButtons";

export function TestedRowsExport() {
  return (
    <ExportButtons
      scope="tested"
      runExport={(title, args) => runTask(title, "test.export_tested_rows", args)}
    />
  );
}
