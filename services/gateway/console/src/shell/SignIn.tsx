import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { signIn } from "../api/session";
import { Form, TextField } from "../components/Fields";
import { Notice } from "../components/Notice";

export function SignIn({ reason }: { reason: string }): JSX.Element {
  const [token, setToken] = useState("");
  return (
    <main class="sign-in panel stack">
      <h1 class="brand">
        <img src="/icon.svg" alt="" /> Sign in to Tundish
      </h1>
      <p class="muted">
        Open the link that <code>tundish up</code> printed, or paste the token that you were given.
      </p>
      {reason && <Notice tone="error">{reason}</Notice>}
      <Form onSubmit={() => signIn(token.trim())}>
        <TextField label="Token" type="password" value={token} onChange={setToken} required wide />
        <button type="submit" class="primary">
          Sign in
        </button>
      </Form>
    </main>
  );
}
