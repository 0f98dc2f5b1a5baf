/** A named text among the details of a call or a task. */

export function Part({ name, text }: { name: string; text: string }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <pre class="output" tabIndex={0}>
          {text}
        </pre>
      </dd>
    </div>
  );
}
