// Jupyter Server's REST API.

export class APIError extends Error {
  /** @param {number} status 0 when the server did not answer. @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error @param {number[]} statuses */
export const hasStatus = (error, ...statuses) => error instanceof APIError && statuses.includes(error.status);

/**
 * Parses JSON so that numbers which JavaScript would respell or round, such as 1.0, are written back as they came.
 * @param {string} text
 */
export function parseExactly(text) {
  /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
  const keep = (_, value, context) =>
    typeof value === 'number' && JSON.rawJSON && context?.source && context.source !== String(value) ? JSON.rawJSON(context.source) : value;
  return JSON.parse(text, keep);
}

/**
 * @param {string} method @param {string} url @param {unknown} [body] @param {Record<string, string>} [headers]
 * @returns {Promise<any>}
 */
export async function call(method, url, body, headers) {
  const xsrf = document.cookie.match(/(?:^|; )_xsrf=([^;]*)/)?.[1] ?? '';
  const response = await fetch(url, { method, body: JSON.stringify(body), headers: { 'X-XSRFToken': xsrf, ...headers } }).catch(() => {
    throw new APIError(0, 'the server is not answering');
  });
  const isJSON = response.headers.get('Content-Type') === 'application/json';
  const value = isJSON ? parseExactly(await response.text()) : undefined;
  if (!response.ok) throw new APIError(response.status, value?.message ?? response.statusText);
  return value;
}

/** @param {string} path */
const encodePath = (path) => path.split('/').map(encodeURIComponent).join('/');

/** @param {string} path */
export const contentsURL = (path) => `/api/contents/${encodePath(path)}`;

/** @param {string} path */
export const fileURL = (path) => `/files/${encodePath(path)}`;

/** @param {string} path */
export const pageURL = (path) => `#/${encodePath(path)}`;

/** @param {string} path */
export const dirname = (path) => path.split('/').slice(0, -1).join('/');

/** @param {string} path */
export const basename = (path) => path.slice(path.lastIndexOf('/') + 1);

/** @param {string} dir @param {string} name */
export const join = (dir, name) => (dir ? `${dir}/${name}` : name);

/** @returns {Promise<Session[]>} */
export const listSessions = () => call('GET', '/api/sessions');

/** @returns {Promise<KernelSpec[]>} */
export const listSpecs = async () => Object.values((await call('GET', '/api/kernelspecs')).kernelspecs);

/**
 * Renames a file or folder. Running kernels follow their notebooks.
 * @param {string} from @param {string} to
 */
export async function rename(from, to) {
  await call('PATCH', contentsURL(from), { path: to });
  for (const { id, path } of await listSessions()) {
    if (isWithin(path, from)) await call('PATCH', `/api/sessions/${id}`, { path: to + path.slice(from.length) });
  }
}

/** @param {string} path @param {string} ancestor */
export const isWithin = (path, ancestor) => `${path}/`.startsWith(`${ancestor}/`);
