import { t, translateName } from "../i18n/messages";
import { features, overviewQuery, settingsQuery, target } from "../state/results";

export function TaskSentence() {
  const [data, rows] = [overviewQuery.result.value, settingsQuery.result.value?.largest_k];
  if (!data || !target.value || !rows) return null;
  const values = {
    column: translateName(target.value.name),
    classes: data.classes.length,
    features: features.value.length,
    rows,
  };
  return (
    <p class="small-print task-sentence" data-testid="task">
      {t(`page.task_sentence_${data.task}`, values)}
    </p>
  );
}
