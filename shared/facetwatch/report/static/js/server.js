/** An answer that the page can show as it is. `passing` is true if asking again may help. */
export class Refusal extends Error {
  constructor(message, passing = false) {
    super(message);
    this.passing = passing;
  }
}

export async function askServer(question, parameters) {
  const url = new URL(`api/${question}`, location.origin + location.pathname); // Relative, for a proxy's sub-path.
  url.search = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null));
  let response, answer;
  try {
    response = await fetch(url, { signal: AbortSignal.timeout(60_000) });
    answer = await response.json();
  } catch {
    throw new Refusal("The server is not answering.", true);
  }
  if (!response.ok) throw new Refusal(answer.error, response.status >= 500);
  return answer;
}
