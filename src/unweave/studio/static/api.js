// Requests to the studio's server. A refusal becomes an Error with the server's sentence.

async function post(action, body) {
  const response = await fetch(action, { method: "POST", body: JSON.stringify(body) }).catch(() => {
    throw new Error("The studio has stopped. Start it again in the terminal.");
  });
  if (response.status === 400) throw new Error((await response.json()).error);
  if (!response.ok) throw new Error(`The studio failed with status ${response.status}. The terminal may say why.`);
  return response;
}

export async function ask(action, body) {
  return (await post(action, body)).json();
}

/** Hands the data to the browser as a file, and returns the writer's remarks on it. */
export async function download(name, format, page) {
  const response = await post("download", { format, page });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
  return decodeURIComponent(response.headers.get("Notes") ?? "");
}
