import { ClassMark } from "../../components/ClassTag";
import type { EvaluationSummary } from "../../generated/types";
import { translateName } from "../../i18n/messages";

/** An evaluation's classes include those that only its test file has. */
export function getTestedClassName(result: EvaluationSummary, label: number): string {
  return translateName(result.classes[label]?.label ?? "");
}

export function TestedClass({ result, label }: { result: EvaluationSummary; label: number }) {
  const name = getTestedClassName(result, label);
  return (
    <span class="class-tag" title={name}>
      <ClassMark label={label} />
      <span>{name}</span>
    </span>
  );
}
