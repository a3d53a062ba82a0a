declare module "*.py" {
  const source: string;
  export default source;
}

// Material defines these in each page's head. They keep a value in local storage.
declare function __md_get(key: string): any;
declare function __md_set(key: string, value: unknown): void;
