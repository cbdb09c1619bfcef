import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';

function errorsBy(schema, options) {
  const validate = new Ajv(options).compile(schema);
  return (value) => (validate(value) ? [] : validate.errors);
}

const reportSchema = (reviver) => JSON.parse(readFileSync('schemas/report.schema.json', 'utf8'), reviver);
const closed = (_, node) => (node?.properties ? { ...node, additionalProperties: false } : node);

export const schemaErrors = errorsBy(reportSchema(), { allowUnionTypes: true });
/** With every object closed, so that a field which the schema does not describe is an error. */
export const closedSchemaErrors = errorsBy(reportSchema(closed), { allowUnionTypes: true });

// The schema calls itself draft 4, but uses nothing that draft 7 reads otherwise, apart from these two keys.
const { $schema, id, ...sarifSchema } = JSON.parse(readFileSync('fixtures/sarif/sarif-2.1.0-rtm.5.json', 'utf8'));
const formats = {
  uri: (text) => URL.canParse(text),
  'uri-reference': /^([\w.~!*'()/-]|%[\dA-F]{2})*$/,
  'date-time': true,
};
export const sarifErrors = errorsBy(sarifSchema, { strict: false, unicodeRegExp: false, formats });
