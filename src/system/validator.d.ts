import type { ValidateFunction } from 'ajv';

/** `#validators/NAME` is schemas/NAME.schema.json, compiled when the bundle is built. */
export declare const validate: ValidateFunction;
