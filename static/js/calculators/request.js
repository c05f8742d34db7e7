// A POST that reports how much of it has been sent, which fetch cannot do. Gives null if the server is out of reach.
export function post(address, body, onProgress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    if (onProgress) request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () => resolve(request.status ? { status: request.status, text: request.responseText } : null);
    request.open("POST", address);
    request.send(body);
  });
}

// A refusal may come as a whole page.
export function reasonOf(reply) {
  const page = new DOMParser().parseFromString(reply.text, "text/html");
  return (page.querySelector("h1 + p") ?? page.body).textContent;
}
