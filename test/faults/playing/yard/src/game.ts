import { makeYard } from './yard.js';

export { playing } from './yard.js';
export default makeYard();
