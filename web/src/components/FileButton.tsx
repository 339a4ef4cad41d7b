import type { ComponentChildren } from "preact";

export function FileButton(props: { onFile(file: File): void; testId: string; children: ComponentChildren }) {
  return (
    <label class="button file-button">
      {props.children}
      <input
        type="file"
        class="visually-hidden"
        data-testid={props.testId}
        onChange={({ currentTarget: input }) => {
          const file = input.files?.[0];
          if (file) props.onFile(file);
          // Reset the input so that selecting the same file again fires a change event.
          input.value = "";
        }}
      />
    </label>
  );
}
