/** Labelled form controls. */
import { useEffect, useId, useState } from "preact/hooks";

export function SelectField<Value extends string>(props: {
  label: string;
  value: Value;
  options: [Value, string][];
  onChange(value: Value): void;
  /** The label is for screen readers only. */
  hideLabel?: boolean;
}) {
  const id = useId();
  return (
    <div class={props.hideLabel ? "field bare" : "field"}>
      <label for={id} class={props.hideLabel ? "visually-hidden" : undefined}>
        {props.label}
      </label>
      <select
        id={id}
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value as Value)}
      >
        {props.options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

interface NumberProps {
  value: number;
  min: number;
  max?: number;
  step?: number | "any";
  onChange(value: number): void;
}

/** Calls `onChange` for each valid number typed. Invalid text reverts to `value` on blur. */
export function NumberInput({
  value,
  onChange,
  ...rest
}: NumberProps & { id?: string; "aria-label"?: string }) {
  const [text, setText] = useState(String(value));
  useEffect(
    () =>
      setText((currentText) =>
        currentText !== "" && Number(currentText) === value ? currentText : String(value),
      ),
    [value],
  );
  return (
    <input
      type="number"
      required
      {...rest}
      value={text}
      onInput={({ currentTarget: input }) => {
        setText(input.value);
        if (input.validity.valid) onChange(input.valueAsNumber);
      }}
      onBlur={() => setText(String(value))}
    />
  );
}

export function NumberField({ label, ...rest }: NumberProps & { label: string }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <NumberInput id={id} {...rest} />
    </div>
  );
}
