// Requests to the server. The token is kept for this tab and this origin only.

const meta = document.querySelector("meta[name=token]");
if (meta.content) sessionStorage.setItem("token", meta.content);
meta.remove();
history.replaceState(history.state, "", "/");

const GONE =
  "The page cannot reach tiefinder. Run `tiefinder serve` again, and open the address that it prints.";

/** An error `isPassing` if the same request may succeed later. */
async function request(path, options) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token")}` };
  let response, answer;
  try {
    response = await fetch(`/api/${path}`, { ...options, headers });
    answer = await response.json();
  } catch {
    throw Object.assign(new Error(GONE), { isPassing: true });
  }
  if (!response.ok) throw Object.assign(new Error(answer.error), { isPassing: response.status >= 500 });
  return answer;
}

export const get = (name, parameters = {}) => request(`${name}?${new URLSearchParams(parameters)}`);
export const post = (name, body) => request(name, { method: "POST", body: JSON.stringify(body) });
